import { paramName, resolveParams, type Settings } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { SCORING_PARAMS } from '../../projections/scoring-params.ts';
import type { OwnMechanism } from '../../scenarios/own-mechanism.ts';
import { userIds } from '../import/rating-events.ts';
import { anchorsOf, isNegative, type Ratings } from '../import/ratings.ts';
import { type Closeness, closeness, type Separation, separation } from './accuracy.ts';
import type { Contender } from './forecaster.ts';
import { forecastHeldOut } from './held-out.ts';
import { forecastByDay, secondHalf } from './next-rating.ts';
import { type Tuning, tune } from './tune.ts';

interface CommonOptions {
  mechanisms: readonly OwnMechanism[];
  /** Scoring parameters. Tuning leaves them as they are. */
  set?: Settings;
  onProgress?: (label: string, done: number, total: number) => void;
}

export interface NextRatingOptions extends CommonOptions {
  tune?: boolean;
  /** On how many days, at most, all the evidence is weighed afresh. */
  weighings?: number;
}

export interface HeldOutOptions extends CommonOptions {
  folds?: number;
  seed?: number;
}

interface Evaluation {
  ratings: number;
  users: number;
  scale: Ratings['scale'];
  /** How many ratings were forecast, and how many of those are negative. */
  scored: number;
  scored_negative: number;
}

export interface NextRatingEvaluation extends Evaluation {
  test: 'next_rating';
  anchors: string[];
  days: number;
  weighings: number;
  results: ({ mechanism: string; tuned: Tuning | null } & Separation)[];
}

export interface HeldOutEvaluation extends Evaluation {
  test: 'held_out';
  folds: number;
  seed: number;
  results: ({ mechanism: string } & Closeness & Separation)[];
}

// Weighing everything daily costs days × ratings. These bound ratings × weighings, so that time grows with the table.
const TEST_ROW_BUDGET = 4_000_000;
const TUNING_ROW_BUDGET = 250_000;
const LEAST_WEIGHINGS = 4;

/** Walks the ratings by day, and asks how well each mechanism foresees the negative ones in the second half. */
export function evaluateNextRating(ratings: Ratings, options: NextRatingOptions): NextRatingEvaluation {
  const { set = {}, onProgress } = options;
  const count = ratings.at.length;
  const span = secondHalf(ratings, count);
  const days = span.dayStarts.length;
  if (days === 0) throw tooFewDays('The next-rating test needs ratings on days after those of the first fifth');
  const subjects = { ratings, ids: userIds(ratings.names) };
  const contenders = contendersFor(options);
  const tunings = contenders.map((contender) => {
    if (!options.tune) return null;
    const training = secondHalf(ratings, Math.min(span.dayStarts[0]!, Math.floor(count / 2)));
    const seen = ratings.score.subarray(training.first, training.end);
    if (!seen.some(isNegative) || seen.every(isNegative)) {
      throw tooFewDays('--tune needs both negative and other ratings in the second quarter, on days of their own');
    }
    return tune(subjects, contender, {
      span: training,
      weighings: affordable(TUNING_ROW_BUDGET, training.end),
      pinned: new Set(Object.keys(set).map((given) => paramName(paramsOf(options), given))),
      onKnob: (done, total) => onProgress?.(`tuning ${contender.mechanism.name}`, done, total),
    });
  });
  const tuned = contenders.map(({ mechanism, params }, place) => ({
    mechanism,
    params: { ...params, ...tunings[place]?.params },
  }));
  const weighings = Math.min(days, options.weighings ?? affordable(TEST_ROW_BUDGET, count));
  const forecasts = forecastByDay(subjects, span, tuned, weighings, (done, total) => onProgress?.('days', done, total));
  const scores = ratings.score.subarray(span.first);
  return {
    test: 'next_rating',
    ...summary(ratings, scores),
    anchors: anchorsOf(ratings).map((user) => ratings.names[user]!),
    days,
    weighings,
    results: contenders.map(({ mechanism }, place) => ({
      mechanism: mechanism.name,
      ...separation(forecasts[place]!, scores),
      tuned: tunings[place] ?? null,
    })),
  };
}

/** Hides one random fold of the ratings at a time, and asks how near each mechanism comes to them. */
export function evaluateHeldOut(ratings: Ratings, options: HeldOutOptions): HeldOutEvaluation {
  const { seed = 1, onProgress } = options;
  const folds = Math.min(options.folds ?? 10, ratings.at.length);
  const contenders = contendersFor(options);
  const subjects = { ratings, ids: userIds(ratings.names) };
  const forecasts = forecastHeldOut(subjects, contenders, { folds, seed }, (done) =>
    onProgress?.('folds', done, folds),
  );
  return {
    test: 'held_out',
    ...summary(ratings, ratings.score),
    folds,
    seed,
    results: contenders.map(({ mechanism }, place) => ({
      mechanism: mechanism.name,
      ...closeness(forecasts[place]!, ratings.score),
      ...separation(forecasts[place]!, ratings.score),
    })),
  };
}

function paramsOf({ mechanisms }: CommonOptions): typeof SCORING_PARAMS {
  return Object.assign({}, SCORING_PARAMS, ...mechanisms.map(({ params }) => params));
}

function contendersFor(options: CommonOptions): Contender[] {
  const params = resolveParams(paramsOf(options), options.set);
  return options.mechanisms.map((mechanism) => ({ mechanism, params }));
}

function affordable(rowBudget: number, rows: number): number {
  return Math.max(LEAST_WEIGHINGS, Math.floor(rowBudget / rows));
}

function summary({ at, names, scale }: Ratings, scored: Float64Array): Evaluation {
  const negative = scored.reduce((count, score) => count + Number(isNegative(score)), 0);
  return { ratings: at.length, users: names.length, scale, scored: scored.length, scored_negative: negative };
}

function tooFewDays(need: string): VacantError {
  return new VacantError('too_few_ratings', `${need}. Check the time column, or use --test held-out.`, 'usage');
}
