/** Long histories are sampled evenly, so that a pair costs the same however long it has lived. */
const MAX_SAMPLES = 128;

/** The first place at or after `from` whose time is not before `at`. */
function seek(times: readonly number[], from: number, at: number): number {
  let high = times.length;
  let low = from;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[middle]! < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * How two vacants' heartbeat jitter correlates, or `null` under `minBeats` shared beats. A beat's jitter is its gap
 * from the one before, less the interval; beats are shared when they fall within half an interval of each other.
 */
export function jitterCorrelation(
  first: readonly number[],
  second: readonly number[],
  intervalMs: number,
  minBeats: number,
): number | null {
  const a = first.length <= second.length ? first : second;
  const b = a === first ? second : first;
  if (a.length <= minBeats) return null;
  const half = intervalMs / 2;
  const start = a[1]! >= b[1]! - half ? 1 : seek(a, 1, b[1]! - half);
  const end = a[a.length - 1]! <= b[b.length - 1]! + half ? a.length : seek(a, start, b[b.length - 1]! + half);
  const step = Math.ceil((end - start) / MAX_SAMPLES);
  let count = 0;
  let sumA = 0;
  let sumB = 0;
  let squaresA = 0;
  let squaresB = 0;
  let products = 0;
  for (let i = start, j = 1; i < end && j < b.length; i += step) {
    const at = a[i]!;
    if (b[j]! < at - half) j = seek(b, j, at - half);
    if (j === b.length || b[j]! >= at + half) continue;
    const jitterA = at - a[i - 1]! - intervalMs;
    const jitterB = b[j]! - b[j - 1]! - intervalMs;
    j++;
    // A longer gap is a pause in service, and two vacants that paused together would correlate on that alone.
    if (Math.abs(jitterA) >= half || Math.abs(jitterB) >= half) continue;
    count++;
    sumA += jitterA;
    sumB += jitterB;
    squaresA += jitterA * jitterA;
    squaresB += jitterB * jitterB;
    products += jitterA * jitterB;
  }
  if (count < minBeats) return null;
  const spread = (count * squaresA - sumA * sumA) * (count * squaresB - sumB * sumB);
  return spread > 0 ? (count * products - sumA * sumB) / Math.sqrt(spread) : null;
}
