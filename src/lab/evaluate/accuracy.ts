import { clip01, round6 } from '../../engine/maths.ts';
import { isNegative } from '../import/ratings.ts';

export interface Separation {
  /** The chance that a negative rating had a lower forecast than another; ties count half. */
  auc: number | null;
  /** DeLong's interval, which takes the ratings as independent. */
  auc_ci95: [low: number, high: number] | null;
}

export interface Closeness {
  /** On the scale of -1 to 1 that papers use. */
  rmse: number;
  /** Pearson's; `null` if either side never varies. */
  correlation: number | null;
}

export function separation(forecasts: Float64Array, scores: Float64Array): Separation {
  const negative = forecasts.filter((_, row) => isNegative(scores[row]!)).sort();
  const other = forecasts.filter((_, row) => !isNegative(scores[row]!)).sort();
  if (negative.length === 0 || other.length === 0) return { auc: null, auc_ci95: null };
  const above = sharesBelow(other, negative);
  const auc = meanOf(above);
  if (negative.length < 2 || other.length < 2) return { auc: round6(auc), auc_ci95: null };
  const below = sharesBelow(negative, other);
  const margin = 1.96 * Math.sqrt(covariance(above, above) / above.length + covariance(below, below) / below.length);
  return { auc: round6(auc), auc_ci95: [round6(clip01(auc - margin)), round6(clip01(auc + margin))] };
}

export function closeness(forecasts: Float64Array, scores: Float64Array): Closeness {
  const squaredError = meanOf(forecasts.map((forecast, row) => (forecast - scores[row]!) ** 2));
  const varies = (values: Float64Array): boolean => values.some((value) => value !== values[0]);
  const spread = Math.sqrt(covariance(forecasts, forecasts) * covariance(scores, scores));
  return {
    rmse: round6(2 * Math.sqrt(squaredError)),
    correlation: varies(forecasts) && varies(scores) ? round6(covariance(forecasts, scores) / spread) : null,
  };
}

/** For each of `values`, the share of `among` below it. Both are sorted. */
function sharesBelow(values: Float64Array, among: Float64Array): Float64Array {
  let lower = 0;
  let notHigher = 0;
  return values.map((value) => {
    while (lower < among.length && among[lower]! < value) lower++;
    while (notHigher < among.length && among[notHigher]! <= value) notHigher++;
    return (lower + notHigher) / (2 * among.length);
  });
}

function meanOf(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function covariance(a: Float64Array, b: Float64Array): number {
  const [meanA, meanB] = [meanOf(a), meanOf(b)];
  return a.reduce((sum, value, row) => sum + (value - meanA) * (b[row]! - meanB), 0) / (a.length - 1);
}
