import { matchName } from '../../engine/params.ts';
import { evaluateHeldOut, evaluateNextRating } from '../../lab/evaluate/evaluate.ts';
import { loadRatings } from '../../lab/import/load-ratings.ts';
import { OwnCode } from '../../lab/own-code/own-code.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { MECHANISMS } from '../../projections/mechanisms/built-in.ts';
import type { Mechanism } from '../../projections/mechanisms/mechanism.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { ratingFlags, readingOptions, warnOfDoubtfulScale, warnOfSelfRatings } from '../options/ratings.ts';
import { commaSeparated, loadFlag, setFlag, settingsFrom } from '../options/settings.ts';
import { heldOutView, nextRatingView } from '../views/evaluation.ts';

export default defineCommand({
  details:
    'next-rating walks the ratings by day and scores the second half by AUC for "this rating is negative", from earlier days alone. held-out hides random folds and reports RMSE and correlation.',
  examples: [
    'vacant evaluate ratings.csv --tune',
    'vacant evaluate ratings.csv --test held-out --mechanism fairness_goodness',
  ],
  params: {
    path: argument.text('file', 'A table of ratings, or a log from `vacant import`'),
    test: flag.choice('test', ['next-rating', 'held-out'], 'The test to run', { default: 'next-rating' }),
    named: flag.text('mechanism', 'A name, or your own file. Default: all', { repeated: true, placeholder: 'NAME,…' }),
    set: setFlag,
    load: loadFlag,
    tune: flag.toggle('tune', 'next-rating: fits parameters on the first half'),
    weighings: flag.integer('weighings', 'next-rating: on how many days all evidence is weighed afresh', {
      min: 1,
      placeholder: 'N',
    }),
    folds: flag.integer('folds', 'held-out: default 10', { min: 2, placeholder: 'N' }),
    seed: flag.integer('seed', 'held-out: draws the folds; default 1', { min: 0, placeholder: 'N' }),
    ...ratingFlags,
  },
  async run({ path, test, named, set: assignments, load, tune, weighings, folds, seed, ...reading }, context) {
    refuseStrayFlags(test, test === 'held-out' ? { tune: tune || undefined, weighings } : { folds, seed });
    const settings = Object.entries(settingsFrom(assignments));
    const isMechanism = ([name]: [string, unknown]): boolean => name.toLowerCase() === 'mechanism';
    const common = {
      mechanisms: await chosenMechanisms(load, [
        ...named,
        ...settings.filter(isMechanism).map(([, value]) => String(value)),
      ]),
      set: Object.fromEntries(settings.filter((setting) => !isMechanism(setting))),
      onProgress: context.progress,
    };
    const { ratings, selfRatings } = await loadRatings(path, readingOptions(reading));
    warnOfSelfRatings(context, selfRatings);
    if (reading.scale === undefined) warnOfDoubtfulScale(context, ratings);
    if (test === 'held-out') {
      const result = evaluateHeldOut(ratings, { ...common, folds, seed });
      return { result, render: () => heldOutView(result) };
    }
    const result = evaluateNextRating(ratings, { ...common, tune, weighings });
    return { result, render: () => nextRatingView(result) };
  },
});

function refuseStrayFlags(test: string, others: Record<string, unknown>): void {
  const stray = Object.keys(others).find((name) => others[name] !== undefined);
  if (stray !== undefined) throw new VacantError('stray_flag', `--${stray} is not for --test ${test}.`, 'usage');
}

async function chosenMechanisms(load: readonly string[], lists: readonly string[]): Promise<readonly Mechanism[]> {
  const own = await OwnCode.from(load);
  const wanted: string[] = [];
  for (const nameOrPath of commaSeparated(lists)) wanted.push(String(await own.value('mechanism', nameOrPath)));
  const all = [...MECHANISMS, ...own.mechanisms];
  const names = all.map(({ name }) => name);
  const chosen = wanted.map((given) => matchName(given, names, 'mechanism', `There are ${names.join(', ')}`));
  return lists.length === 0 ? all : [...new Set(chosen)].map((name) => all[names.indexOf(name)]!);
}
