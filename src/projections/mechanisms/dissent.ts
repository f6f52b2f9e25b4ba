import { DAY_MS } from '../../engine/time.ts';
import { floats } from '../reputation/columns.ts';
import { type AnchorViews, anchorViews } from './anchor-views.ts';
import { type Aspect, aspectsOf } from './aspects.ts';
import type { Basis } from './mechanism.ts';
import { Retractions } from './retractions.ts';

/** Everyone's reviews set against the anchors', on one aspect. */
export interface Comparison extends Aspect {
  views: AnchorViews;
  /**
   * By pair: how many standard errors its mean score lies above (or below) the anchors' view of the same target. NaN
   * for an anchor's own pair, and where the anchors have nothing recent enough to hold against it.
   */
  gaps: Float64Array;
}

export function compareWithAnchors(
  basis: Basis,
  isAnchor: Uint8Array,
): { comparisons: Comparison[]; retractions: Retractions } {
  const aspects = aspectsOf(basis.evidence);
  const allViews = aspects.map((aspect) => anchorViews(basis, isAnchor, aspect));
  const retractions = new Retractions(
    basis.evidence,
    isAnchor,
    allViews.map(({ fellAt }) => fellAt),
  );
  const comparisons = allViews.map((views, place) => {
    const aspect = retractions.takenFrom(aspects[place]!);
    return { ...aspect, views, gaps: gapsOf(basis, isAnchor, aspect, views) };
  });
  return { comparisons, retractions };
}

/** By pair: its gap on the aspect where that is widest. */
export function widestGaps([first, ...others]: Comparison[]): Float64Array {
  const wider = (a: number, b: number): number => (Number.isNaN(a) || Math.abs(b) > Math.abs(a) ? b : a);
  return others.reduce((widest, { gaps }) => widest.map((gap, pair) => wider(gap, gaps[pair]!)), first!.gaps);
}

/**
 * A view soon stops counting against complaints, or it would shield a provider that has since turned bad. It counts
 * against praise for much longer, or liars would only have to wait.
 */
function gapsOf(basis: Basis, isAnchor: Uint8Array, { reviews, scoreSum }: Aspect, views: AnchorViews): Float64Array {
  const { params } = basis;
  const { pairs } = basis.evidence;
  const complaintMemoryMs = params.anchor_memory_days * DAY_MS;
  const praiseMemoryMs = params.anchor_praise_memory_days * DAY_MS;
  const noiseVariance = params.review_noise * params.review_noise;
  const biasVariance = params.reviewer_bias * params.reviewer_bias;
  const gaps = floats(pairs.count).fill(Number.NaN);
  for (let pair = 0; pair < pairs.count; pair++) {
    const target = pairs.target[pair]!;
    if (views.count[target] === 0 || isAnchor[pairs.reviewer[pair]!] === 1) continue;
    const gap = scoreSum[pair]! / reviews[pair]! - views.mean[target]!;
    if (pairs.lastAt[pair]! - views.lastAt[target]! > (gap > 0 ? praiseMemoryMs : complaintMemoryMs)) continue;
    gaps[pair] = gap / Math.sqrt(noiseVariance / reviews[pair]! + views.variance[target]! + biasVariance);
  }
  return gaps;
}
