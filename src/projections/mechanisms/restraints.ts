import { floats } from '../reputation/columns.ts';
import type { Comparison } from './dissent.ts';
import type { Basis } from './mechanism.ts';

// Two limits on what a target's reviewers can do together, which no discount on one pair can give: many identities
// that each stay under suspicion still add up. A target has two sides, the pairs below the anchors' view and those
// above it. `shares` holds, by pair, the part of a full review that each of its reviews counts as; each limit scales it.

/** The prior never takes all of the room, so no review is silenced. */
const LEAST_ROOM = 0.1;

/** By pair: the factor by which all who dissent outright on one side come to `dissent_cap` reviews at most. */
export function capDissenters(
  { evidence, conduct, params }: Basis,
  gaps: Float64Array,
  shares: Float64Array,
): Float64Array {
  const { target, reviews } = evidence.pairs;
  const { dissent_cap: cap, dissent_cap_start: start } = params;
  const totals = floats(2 * conduct.records.length);
  const dissenters: number[] = [];
  for (let pair = 0; pair < gaps.length; pair++) {
    if (!(Math.abs(gaps[pair]!) > start)) continue;
    totals[sideOf(target[pair]!, gaps[pair]!)]! += reviews[pair]! * shares[pair]!;
    dissenters.push(pair);
  }
  const caps = floats(gaps.length).fill(1);
  for (const pair of dissenters) {
    caps[pair] = Math.min(1, cap / totals[sideOf(target[pair]!, gaps[pair]!)]!);
    shares[pair]! *= caps[pair]!;
  }
  return caps;
}

/** By pair: the factor by which its side pulls the mean no further from the anchors' view than that view's error. */
export function tetherCrowds(basis: Basis, comparisons: Comparison[], shares: Float64Array): Float64Array {
  const { target } = basis.evidence.pairs;
  const tethers = floats(shares.length).fill(1);
  // A pair that is scaled back on one aspect may have been the counterweight on another, so go round once for each.
  for (let round = 0; round < comparisons.length; round++) {
    for (const comparison of comparisons) {
      const { gaps } = comparison;
      const factors = sideFactors(basis, comparison, shares);
      for (let pair = 0; pair < gaps.length; pair++) {
        if (Number.isNaN(gaps[pair]!)) continue;
        const factor = factors[sideOf(target[pair]!, gaps[pair]!)]!;
        tethers[pair]! *= factor;
        shares[pair]! *= factor;
      }
    }
  }
  return tethers;
}

function sideOf(target: number, gap: number): number {
  return 2 * target + Number(gap > 0);
}

function sideFactors(
  { evidence, params, dimensions }: Basis,
  comparison: Comparison,
  shares: Float64Array,
): Float64Array {
  const { dimension, reviews, scoreSum, views, gaps } = comparison;
  const { target } = evidence.pairs;
  const weights = floats(2 * views.count.length);
  const pulls = floats(weights.length);
  for (let pair = 0; pair < gaps.length; pair++) {
    if (Number.isNaN(gaps[pair]!)) continue;
    const side = sideOf(target[pair]!, gaps[pair]!);
    weights[side]! += shares[pair]! * reviews[pair]!;
    pulls[side]! += shares[pair]! * Math.abs(scoreSum[pair]! - reviews[pair]! * views.mean[side >> 1]!);
  }

  const priorTotal = dimensions.priorAlpha[dimension]! + dimensions.priorBeta[dimension]!;
  const priorMean = dimensions.priorAlpha[dimension]! / priorTotal;
  const priorReviews = priorTotal / Math.max(params.caller_review_weight, Number.EPSILON);
  const factors = floats(weights.length).fill(1);
  for (let side = 0; side < factors.length; side++) {
    if (weights[side] === 0) continue;
    const reach = params.tether * Math.sqrt(views.variance[side >> 1]!);
    // With this side scaled by f, the mean moves by (f·pull − other pull) / (count + f·weight + other weight).
    const room = reach * (views.count[side >> 1]! + weights[side ^ 1]!) + pulls[side ^ 1]!;
    const wanted = pulls[side]! - reach * weights[side]!;
    // The prior already lifts a poor provider, and praise must not come on top of that.
    const lift = side & 1 ? priorReviews * Math.max(0, priorMean - views.mean[side >> 1]! - reach) : 0;
    const allowed = Math.max(room - lift, LEAST_ROOM * room);
    if (wanted > allowed) factors[side] = allowed / wanted;
  }
  return factors;
}
