import gammaln from '@stdlib/math-base-special-gammaln';
import { exp, ln } from '../../engine/maths.ts';

// A market's report needs a million of these, and a general-purpose quantile takes ten times as long.

const TAIL = 0.025;
const TAIL_DEVIATIONS = 1.959963984540054;
const MAX_STEPS = 200;
const MAX_TERMS = 100_000;

/** The central 95% interval of Beta(alpha, beta), good to about seven decimals. */
export function betaInterval(alpha: number, beta: number): [low: number, high: number] {
  const logBeta = gammaln(alpha) + gammaln(beta) - gammaln(alpha + beta);
  return [lowerQuantile(alpha, beta, logBeta), 1 - lowerQuantile(beta, alpha, logBeta)];
}

/** Halley's method, kept inside a shrinking bracket. */
function lowerQuantile(alpha: number, beta: number, logBeta: number): number {
  let low = 0;
  let high = 1;
  let x = firstGuess(alpha, beta);
  for (let step = 0; step < MAX_STEPS && high - low > 1e-9; step++) {
    const kernel = exp(alpha * ln(x) + beta * ln(1 - x) - logBeta);
    const error = distribution(x, alpha, beta, kernel) - TAIL;
    if (error < 0) low = x;
    else high = x;
    const newton = (error * x * (1 - x)) / kernel;
    const bend = (newton * ((alpha - 1) / x - (beta - 1) / (1 - x))) / 2;
    const next = x - (Math.abs(bend) < 0.5 ? newton / (1 - bend) : newton);
    // The error shrinks with its cube, so one more step from this close is enough.
    if (Math.abs(error) < 1e-4 && next >= low && next <= high) return next;
    x = next > low && next < high ? next : (low + high) / 2;
  }
  return x;
}

/** The log-odds of a Beta variable are nearly normal, with a skew that is known. */
function firstGuess(alpha: number, beta: number): number {
  if (alpha < 1 || beta < 1) return alpha / (alpha + beta) / 2;
  const a = 1 / (alpha - 0.5);
  const b = 1 / (beta - 0.5);
  const skew = (((b * b - a * a) / (a + b)) * (TAIL_DEVIATIONS * TAIL_DEVIATIONS - 1)) / 6;
  return 1 / (1 + (a / b) * exp(TAIL_DEVIATIONS * Math.sqrt(a + b) - skew));
}

/** The regularised incomplete beta function. `kernel` is x^alpha (1 - x)^beta / B(alpha, beta). */
function distribution(x: number, alpha: number, beta: number, kernel: number): number {
  return x < (alpha + 1) / (alpha + beta + 2)
    ? (kernel * hypergeometricSeries(x, alpha, beta)) / alpha
    : 1 - (kernel * hypergeometricSeries(1 - x, beta, alpha)) / beta;
}

/** Converges for x under about the mean, where each term is smaller than the last. */
function hypergeometricSeries(x: number, alpha: number, beta: number): number {
  let term = 1;
  let sum = 1;
  for (let n = 0; n < MAX_TERMS && term > 1e-11 * sum; n++) {
    term *= (x * (alpha + beta + n)) / (alpha + 1 + n);
    sum += term;
  }
  return sum;
}
