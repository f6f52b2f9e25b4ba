import { round6 } from '../../engine/maths.ts';

/** Ranks centred on 0, with equal values sharing their average rank. */
export function centredRanks(values: ArrayLike<number>): Float64Array {
  const sorted = Float64Array.from(values).sort();
  const countWhile = (holds: (other: number) => boolean): number => {
    let low = 0;
    for (let high = sorted.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (holds(sorted[middle]!)) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return Float64Array.from(
    values,
    (value) => (countWhile((other) => other < value) + countWhile((other) => other <= value) - sorted.length) / 2,
  );
}

/** Spearman's correlation, or `null` if either side does not vary. */
export function rankCorrelation(first: ArrayLike<number>, second: ArrayLike<number>): number | null {
  const a = centredRanks(first);
  const b = centredRanks(second);
  const dot = (x: Float64Array, y: Float64Array): number => x.reduce((sum, value, place) => sum + value * y[place]!, 0);
  const spread = dot(a, a) * dot(b, b);
  return spread > 0 ? round6(dot(a, b) / Math.sqrt(spread)) : null;
}
