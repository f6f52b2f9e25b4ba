import stdlibExp from '@stdlib/math-base-special-exp';
import stdlibLn from '@stdlib/math-base-special-ln';

// The engine's own Math.exp and Math.log may differ between Node versions, and these numbers reach logs.
export const exp: (x: number) => number = stdlibExp;
export const ln: (x: number) => number = stdlibLn;

export function clip01(value: number): number {
  return value < 0 ? 0 : Math.min(value, 1);
}

/** The precision of measurements that are written to a log. Adding 0 turns -0 into 0, as JSON would. */
export function round3(value: number): number {
  return Math.round(value * 1e3) / 1e3 + 0;
}

/** The precision of reported results. */
export function round6(value: number): number {
  return Math.round(value * 1e6) / 1e6 + 0;
}

/** A reported quotient: `null` when there is nothing to divide by. */
export function share(part: number, whole: number): number | null {
  return whole > 0 ? round6(part / whole) : null;
}

export function average(values: readonly number[]): number | null {
  let sum = 0;
  for (const value of values) sum += value;
  return share(sum, values.length);
}

/** Orders text by code unit, so that no locale can change a run. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
