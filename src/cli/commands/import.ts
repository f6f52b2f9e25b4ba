import { readRatings } from '../../lab/import/read-ratings.ts';
import { type ImportResult, writeImportedLog } from '../../lab/import/write-imported-log.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { startsLikeLog } from '../../store/find-logs.ts';
import { argument, defineCommand, dim, table, type View } from '../command.ts';
import { ratingFlags, readingOptions, warnOfDoubtfulScale, warnOfSelfRatings } from '../options/ratings.ts';
import { varFlag } from '../options/settings.ts';

export default defineCommand({
  details: 'The log is sealed and marked as imported. `verify`, `replay`, `explain`, `evaluate` and `sql` read it.',
  examples: ['vacant import ratings.csv', 'vacant import trades.csv --rater buyer --rated seller --scale 1:5'],
  params: {
    path: argument.text('file', 'A table of rater, rated, score and time'),
    ...ratingFlags,
    directory: varFlag,
  },
  async run({ path, directory, ...reading }, context) {
    if (startsLikeLog(path)) throw new VacantError('already_imported', `${path} is already a log.`, 'usage');
    const { ratings, selfRatings } = readRatings(path, readingOptions(reading));
    warnOfSelfRatings(context, selfRatings);
    if (reading.scale === undefined) warnOfDoubtfulScale(context, ratings);
    const imported = await writeImportedLog(ratings, {
      directory,
      signal: context.stopSignal(),
      onProgress: (done, total) => context.progress('sealing', done, total),
    });
    return { result: { ...imported, self_ratings_left_out: selfRatings }, render: () => importView(imported) };
  },
});

function* importView({ log, ratings, users, negative, scale, anchors }: ImportResult): View {
  yield table(
    [],
    [
      [dim('ratings'), `${ratings.toLocaleString('en')} among ${users.toLocaleString('en')} users`],
      [dim('scale'), `${scale.worst} (worst) to ${scale.best} (best)`],
      [dim('negative'), `${negative.toLocaleString('en')}, worse than ${(scale.worst + scale.best) / 2}`],
      [dim('anchors'), anchors.join(', ') || 'none'],
      [dim('log'), log.path],
    ],
  );
}
