import { DAY_MS } from '../../engine/time.ts';
import type { AnchorViews } from './anchor-views.ts';
import type { Basis } from './mechanism.ts';

/**
 * For each pair, how many standard errors its mean score lies above (or below) the anchors' view of the same target.
 * NaN for an anchor's own pair, and where the anchors have nothing recent enough to hold against it.
 *
 * A view soon stops counting against complaints, or it would shield a provider that has since turned bad. It counts
 * against praise for much longer, or liars would only have to wait.
 */
export function dissentGaps(
  { evidence: { pairs }, params }: Basis,
  isAnchor: Uint8Array,
  views: AnchorViews,
): Float64Array {
  const complaintMemoryMs = params.anchor_memory_days * DAY_MS;
  const praiseMemoryMs = params.anchor_praise_memory_days * DAY_MS;
  const noiseVariance = params.review_noise * params.review_noise;
  const biasVariance = params.reviewer_bias * params.reviewer_bias;
  const gaps = new Float64Array(pairs.count).fill(Number.NaN);
  for (let pair = 0; pair < pairs.count; pair++) {
    const target = pairs.target[pair]!;
    if (views.count[target] === 0 || isAnchor[pairs.reviewer[pair]!] === 1) continue;
    const gap = pairs.meanScore(pair) - views.mean[target]!;
    if (pairs.lastAt[pair]! - views.lastAt[target]! > (gap > 0 ? praiseMemoryMs : complaintMemoryMs)) continue;
    gaps[pair] = gap / Math.sqrt(noiseVariance / pairs.reviews[pair]! + views.variance[target]! + biasVariance);
  }
  return gaps;
}
