import tQuantile from '@stdlib/stats-base-dists-t-quantile';

/** A mean over `n` runs. With no run the mean is `null`, and with fewer than two so is the interval of a number. */
export interface Estimate {
  mean: number | null;
  ci95: [low: number, high: number] | null;
  n: number;
}

/** One value for each seed. NaN stands for a run that did not measure it. */
export type Values = ArrayLike<number> & Iterable<number>;

export const UNMEASURED: Estimate = { mean: null, ci95: null, n: 0 };

const Z_95 = 1.959963984540054;
const DIGITS = 8;
const tByDegrees = new Map<number, number>();

/** Student's t interval. */
export function estimateMean(values: Values): Estimate {
  const { n, mean, squares } = moments(values);
  if (n === 0) return UNMEASURED;
  if (n === 1) return { mean: tidy(mean), ci95: null, n };
  if (!tByDegrees.has(n - 1)) tByDegrees.set(n - 1, tQuantile(0.975, n - 1));
  const margin = tByDegrees.get(n - 1)! * Math.sqrt(squares / (n - 1) / n);
  return { mean: tidy(mean), ci95: [tidy(mean - margin), tidy(mean + margin)], n };
}

/** Wilson's interval for values of 0 and 1, which stays honest when every run agrees. */
export function estimateShare(values: Values): Estimate {
  const { n, mean } = moments(values);
  if (n === 0) return UNMEASURED;
  const pull = (Z_95 * Z_95) / n;
  const centre = (mean + pull / 2) / (1 + pull);
  const margin = (Z_95 * Math.sqrt((mean * (1 - mean) + pull / 4) / n)) / (1 + pull);
  return { mean: tidy(mean), ci95: [mean === 0 ? 0 : tidy(centre - margin), tidy(centre + margin)], n };
}

/** `values` less `baseline`, seed by seed, over the seeds that measured both. */
export function estimateDifference(values: Values, baseline: Values, areShares: boolean): Estimate {
  const differences = Float64Array.from(values, (value, index) => value - baseline[index]!);
  return areShares ? estimateShareDifference(differences) : estimateMean(differences);
}

/** Bonett and Price's interval: one imagined run is added in each direction, so that it never has no width. */
function estimateShareDifference(differences: Float64Array): Estimate {
  const count = (wanted: number): number => differences.reduce((sum, value) => sum + Number(value === wanted), 0);
  const [gains, losses] = [count(1), count(-1)];
  const n = gains + losses + count(0);
  if (n === 0) return UNMEASURED;
  const centre = (gains - losses) / (n + 2);
  const margin = Z_95 * Math.sqrt(((gains + losses + 2) / (n + 2) - centre * centre) / (n + 2));
  const ci95: Estimate['ci95'] = [tidy(Math.max(-1, centre - margin)), tidy(Math.min(1, centre + margin))];
  return { mean: tidy((gains - losses) / n), ci95, n };
}

/** Welford's method, under which equal values give exactly that mean and no spread. */
function moments(values: Values): { n: number; mean: number; squares: number } {
  let n = 0;
  let mean = 0;
  let squares = 0;
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    const step = value - mean;
    mean += step / ++n;
    squares += step * (value - mean);
  }
  return { n, mean, squares };
}

function tidy(value: number): number {
  return Number(value.toPrecision(DIGITS)) + 0;
}
