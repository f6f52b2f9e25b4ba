import type { ScoringParams } from '../../projections/scoring-params.ts';
import { separation } from './accuracy.ts';
import type { Contender, Subjects } from './forecaster.ts';
import { forecastByDay, type Span } from './next-rating.ts';

type Name = keyof ScoringParams;
type Fitted = Partial<Record<Name, number>>;

/** Parameters that move together, and the values to try. */
type Knob = readonly [names: readonly Name[], values: readonly number[]];

const POSTERIOR_KNOBS: readonly Knob[] = [
  [['imported_rating_contrast'], [1, 3, 10]],
  [['negative_review_weight'], [1, 3, 10, 30]],
  [
    ['factual_half_life_days', 'logical_half_life_days', 'relevance_half_life_days'],
    [10, 30, 90, 365, 3650],
  ],
  [
    ['factual_prior_beta', 'logical_prior_beta', 'relevance_prior_beta'],
    [0.5, 1, 2],
  ],
];
const SOURCE_KNOB: Knob = [['imported_rating_weight'], [0.6, 3, 20, 100]];

/** A mechanism that is not listed gets the knobs of the posteriors. */
const KNOBS = new Map<string, readonly Knob[]>([
  [
    'anchored',
    [
      ...POSTERIOR_KNOBS,
      [['voice_pool'], [0.5, 30, 1000]],
      [['voice_budget_per_anchor'], [10, 100, 1000]],
      SOURCE_KNOB,
      [['trust_restart'], [0.15, 0.3, 0.6]],
    ],
  ],
  ['floor', [...POSTERIOR_KNOBS, SOURCE_KNOB, [['credibility_floor'], [0, 0.3, 1]]]],
  ['eigentrust', [[['eigentrust_restart'], [0.05, 0.15, 0.3, 0.6]]]],
  ['mean', []],
  ['fairness_goodness', []],
]);

const ROUNDS = 2;

export interface Tuning {
  /** The parameters that were changed. */
  params: Fitted;
  /** On the ratings that they were fitted to. */
  auc: number | null;
}

export interface TuneOptions {
  span: Span;
  weighings: number;
  /** Parameters that the user has set. */
  pinned: ReadonlySet<string>;
  onKnob?: (done: number, total: number) => void;
}

/** Turns one knob at a time to the value with the best AUC over the span. No row after the span is read. */
export function tune(subjects: Subjects, { mechanism, params }: Contender, options: TuneOptions): Tuning {
  const { span, weighings, pinned, onKnob } = options;
  const scores = subjects.ratings.score.subarray(span.first, span.end);
  const knobs = (KNOBS.get(mechanism.name) ?? POSTERIOR_KNOBS).filter(
    ([names]) => !names.some((name) => pinned.has(name)),
  );
  const keyOf = (fitted: Fitted): string => JSON.stringify({ ...params, ...fitted });
  const tried = new Set<string>();

  function attempt(candidates: Fitted[]): Tuning[] {
    const fresh = candidates.filter((fitted) => tried.size < tried.add(keyOf(fitted)).size);
    if (fresh.length === 0) return [];
    const contenders = fresh.map((fitted) => ({ mechanism, params: { ...params, ...fitted } }));
    const forecasts = forecastByDay(subjects, span, contenders, weighings);
    return fresh.map((fitted, place) => ({ params: fitted, auc: separation(forecasts[place]!, scores).auc }));
  }

  let best = attempt([{}])[0]!;
  for (let turn = 0; turn < ROUNDS * knobs.length; turn++) {
    const [names, values] = knobs[turn % knobs.length]!;
    const candidates = values.map((value) => ({
      ...best.params,
      ...Object.fromEntries(names.map((name) => [name, value])),
    }));
    for (const trial of attempt(candidates)) if (trial.auc! > best.auc!) best = trial;
    onKnob?.(turn + 1, ROUNDS * knobs.length);
  }
  return best;
}
