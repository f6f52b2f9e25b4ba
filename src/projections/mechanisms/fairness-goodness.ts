import { widened } from '../reputation/columns.ts';
import type { Evidence } from '../reputation/evidence.ts';
import type { Mechanism, Weighing } from './mechanism.ts';

/** The paper's bound on the change in any score at which it stops. Each round at least halves the error. */
const TOLERANCE = 1e-3;

/** Kumar, Spezzano, Subrahmanian and Faloutsos, "Edge Weight Prediction in Weighted Signed Networks" (2016). */
export const fairnessGoodness: Mechanism = {
  name: 'fairness_goodness',
  summary: "baseline: goodness is the mean of ratings times their raters' fairness, which is nearness to goodness",
  weigh: ({ evidence, conduct }) => new FairnessGoodness(evidence, conduct.records.length),
};

/** An edge is a pair that has reviews, and its weight is their mean on the paper's scale of -1 to 1. */
class FairnessGoodness implements Weighing {
  private readonly evidence: Evidence;
  private readonly fairness: Float64Array;
  /** By pair: the weight that `votes` holds for it, or NaN for none. */
  private edges: Float64Array;
  /** By vacant: the sum of fairness × weight over its incoming edges, and how many those are. */
  private votes: Float64Array;
  private raters: Int32Array;
  private counted: number;

  constructor(evidence: Evidence, vacants: number) {
    this.evidence = evidence;
    this.counted = evidence.count;
    this.fairness = new Float64Array(vacants).fill(1);
    this.edges = new Float64Array(evidence.pairs.count);
    this.votes = new Float64Array(vacants);
    this.raters = new Int32Array(vacants);
    this.converge();
  }

  weightOf(row: number): number {
    return this.fairnessOf(this.evidence.pairs.reviewer[this.evidence.pair[row]!]!);
  }

  factorsOf(row: number): Record<string, number> {
    return { fairness: this.weightOf(row) };
  }

  scoreOf(vacant: number): number {
    return (1 + this.goodnessOf(vacant)) / 2;
  }

  predict(reviewer: number, target: number): number {
    return (1 + this.fairnessOf(reviewer) * this.goodnessOf(target)) / 2;
  }

  private fairnessOf(vacant: number): number {
    return vacant < this.fairness.length ? this.fairness[vacant]! : 1;
  }

  private goodnessOf(vacant: number): number {
    while (this.counted < this.evidence.count) this.recount(this.evidence.pair[this.counted++]!);
    return vacant < this.raters.length && this.raters[vacant]! > 0 ? this.votes[vacant]! / this.raters[vacant]! : 0;
  }

  private converge(): void {
    const { fairness, edges, votes, raters } = this;
    const { reviewer, target } = this.evidence.pairs;
    const given = new Int32Array(fairness.length);
    for (let pair = 0; pair < edges.length; pair++) {
      edges[pair] = 2 * this.evidence.pairs.meanScore(pair) - 1;
      if (Number.isNaN(edges[pair]!)) continue;
      raters[target[pair]!]!++;
      given[reviewer[pair]!]!++;
    }
    const goodness = new Float64Array(fairness.length);
    const misses = new Float64Array(fairness.length);
    // Goodness can move no further than fairness did, so only that is watched.
    for (let change = 1; ; ) {
      votes.fill(0);
      for (let pair = 0; pair < edges.length; pair++) {
        if (!Number.isNaN(edges[pair]!)) votes[target[pair]!]! += fairness[reviewer[pair]!]! * edges[pair]!;
      }
      if (change <= TOLERANCE) return;
      for (let vacant = 0; vacant < votes.length; vacant++) goodness[vacant] = votes[vacant]! / raters[vacant]!;
      misses.fill(0);
      for (let pair = 0; pair < edges.length; pair++) {
        if (!Number.isNaN(edges[pair]!)) misses[reviewer[pair]!]! += Math.abs(edges[pair]! - goodness[target[pair]!]!);
      }
      change = 0;
      for (let vacant = 0; vacant < fairness.length; vacant++) {
        const next = given[vacant] === 0 ? 1 : 1 - misses[vacant]! / (2 * given[vacant]!);
        change = Math.max(change, Math.abs(next - fairness[vacant]!));
        fairness[vacant] = next;
      }
    }
  }

  /** Brings one edge up to date, under the fairness of the last weighing. */
  private recount(pair: number): void {
    const { pairs } = this.evidence;
    const edge = 2 * pairs.meanScore(pair) - 1;
    if (Number.isNaN(edge)) return;
    const target = pairs.target[pair]!;
    if (pair >= this.edges.length) this.edges = widened(this.edges, 2 * pair + 1).fill(Number.NaN, this.edges.length);
    if (target >= this.votes.length) {
      this.votes = widened(this.votes, 2 * target + 1);
      this.raters = widened(this.raters, 2 * target + 1);
    }
    if (Number.isNaN(this.edges[pair]!)) this.raters[target]!++;
    this.votes[target]! += this.fairnessOf(pairs.reviewer[pair]!) * (edge - (this.edges[pair]! || 0));
    this.edges[pair] = edge;
  }
}
