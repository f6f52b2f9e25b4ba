import type { AnchorViews } from './anchor-views.ts';
import type { Basis } from './mechanism.ts';

/** The prior never takes all of the room, so no review is silenced. */
const LEAST_ROOM = 0.1;

/**
 * Two limits on what a target's reviewers can do together, which no discount on one pair can give: many identities
 * that each stay under suspicion still add up. Columns have two cells a target, for the pairs below the anchors' view
 * and for those above it.
 */
export class Restraints {
  private readonly basis: Basis;
  private readonly gaps: Float64Array;
  private readonly caps: Float64Array;
  private readonly tethers: Float64Array;

  /** `sizes` holds the number of full reviews that each pair would count as without these limits. */
  constructor(basis: Basis, views: AnchorViews, gaps: Float64Array, sizes: Float64Array) {
    this.basis = basis;
    this.gaps = gaps;
    this.caps = this.capDissenters(2 * views.count.length, sizes);
    this.tethers = this.tetherCrowds(views, sizes);
  }

  /** All who dissent outright in one direction share the weight of `dissent_cap` reviews. */
  capOf(pair: number): number {
    return this.isOutright(pair) ? this.caps[this.sideOf(pair)]! : 1;
  }

  /** The side that pulls the mean further from the anchors' view than its error allows is scaled back to that. */
  tetherOf(pair: number): number {
    return pair < this.gaps.length && !Number.isNaN(this.gaps[pair]!) ? this.tethers[this.sideOf(pair)]! : 1;
  }

  private isOutright(pair: number): boolean {
    return pair < this.gaps.length && Math.abs(this.gaps[pair]!) > this.basis.params.dissent_cap_start;
  }

  private sideOf(pair: number): number {
    return 2 * this.basis.evidence.pairs.target[pair]! + (this.gaps[pair]! > 0 ? 1 : 0);
  }

  private capDissenters(sides: number, sizes: Float64Array): Float64Array {
    const cap = this.basis.params.dissent_cap;
    const totals = new Float64Array(sides);
    for (let pair = 0; pair < sizes.length; pair++)
      if (this.isOutright(pair)) totals[this.sideOf(pair)]! += sizes[pair]!;
    for (let side = 0; side < sides; side++) totals[side] = totals[side]! > cap ? cap / totals[side]! : 1;
    return totals;
  }

  private tetherCrowds(views: AnchorViews, sizes: Float64Array): Float64Array {
    const { evidence, params } = this.basis;
    const weights = new Float64Array(this.caps.length);
    const pulls = new Float64Array(this.caps.length);
    for (let pair = 0; pair < sizes.length; pair++) {
      if (Number.isNaN(this.gaps[pair]!)) continue;
      const side = this.sideOf(pair);
      const weight = sizes[pair]! * this.capOf(pair);
      weights[side]! += weight;
      pulls[side]! += weight * Math.abs(evidence.pairs.meanScore(pair) - views.mean[side >> 1]!);
    }
    const tethers = new Float64Array(this.caps.length).fill(1);
    const priorTotal = params.factual_prior_alpha + params.factual_prior_beta;
    const priorMean = params.factual_prior_alpha / priorTotal;
    const priorSize = priorTotal / Math.max(params.caller_review_weight, Number.EPSILON);
    for (let side = 0; side < tethers.length; side++) {
      if (weights[side] === 0) continue;
      const count = views.count[side >> 1]!;
      const reach = params.tether * Math.sqrt(views.variance[side >> 1]!);
      // With this side scaled by f, the mean moves by (f·pull − other pull) / (count + f·weight + other weight).
      const room = reach * (count + weights[side ^ 1]!) + pulls[side ^ 1]!;
      // The prior already lifts a poor provider, and praise must not come on top of that.
      const lift = side & 1 ? priorSize * Math.max(0, priorMean - views.mean[side >> 1]! - reach) : 0;
      const allowed = Math.max(room - lift, LEAST_ROOM * room);
      const wanted = pulls[side]! - reach * weights[side]!;
      if (wanted > allowed) tethers[side] = allowed / wanted;
    }
    return tethers;
  }
}
