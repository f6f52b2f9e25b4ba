import { DAY_MS } from '../../engine/time.ts';
import type { Basis } from './mechanism.ts';

/**
 * For each pair, how many standard errors its mean score lies above (or below) the anchors' recent mean for the same
 * target. NaN where the anchors have nothing recent to compare it with.
 *
 * An anchor's review is not held against a pair that spoke long after it, or it would shield a provider that has
 * since turned bad from the first honest reports.
 */
export function dissentGaps({ evidence, conduct, params }: Basis, isAnchor: Uint8Array): Float64Array {
  const { pairs } = evidence;
  // The anchors' reviews of each target, as a chain from the latest back.
  const latest = new Int32Array(conduct.records.length).fill(-1);
  const earlier: number[] = [];
  const times: number[] = [];
  const scores: number[] = [];
  for (let row = 0; row < evidence.count; row++) {
    const pair = evidence.pair[row]!;
    if (isAnchor[pairs.reviewer[pair]!] === 0 || Number.isNaN(evidence.meanScore[row]!)) continue;
    earlier.push(latest[pairs.target[pair]!]!);
    latest[pairs.target[pair]!] = times.length;
    times.push(evidence.at[row]!);
    scores.push(evidence.meanScore[row]!);
  }

  const memoryMs = params.anchor_memory_days * DAY_MS;
  const noiseVariance = params.review_noise * params.review_noise;
  const biasVariance = params.reviewer_bias * params.reviewer_bias;
  const mostReviews = params.anchor_recent_reviews;
  const gaps = new Float64Array(pairs.count).fill(Number.NaN);
  for (let pair = 0; pair < pairs.count; pair++) {
    if (isAnchor[pairs.reviewer[pair]!] === 1) continue;
    const since = pairs.lastAt[pair]! - memoryMs;
    let count = 0;
    let sum = 0;
    for (let link = latest[pairs.target[pair]!]!; link >= 0 && count < mostReviews; link = earlier[link]!) {
      if (times[link]! < since) break;
      sum += scores[link]!;
      count++;
    }
    if (count === 0) continue;
    const standardError = Math.sqrt(noiseVariance / pairs.reviews[pair]! + noiseVariance / count + biasVariance);
    gaps[pair] = (pairs.meanScore(pair) - sum / count) / standardError;
  }
  return gaps;
}
