import { DIMENSION_COUNT } from '../reputation/dimensions.ts';
import type { Evidence } from '../reputation/evidence.ts';
import type { Aspect } from './aspects.ts';

/**
 * Once the anchors have seen a target fall, a reviewer who has spoken since is taken to withdraw what it said before.
 * Otherwise a regular customer's old praise would average with its complaint, and both would look like dissent.
 */
export class Retractions {
  private readonly rows = new Set<number>();
  /** How many rows each pair has withdrawn. */
  private readonly byPair: Int32Array;
  private readonly evidence: Evidence;

  /** Each of `falls` has, by vacant, the time of the anchors' last review before it fell, or -Infinity. */
  constructor(evidence: Evidence, isAnchor: Uint8Array, falls: Float64Array[]) {
    const { reviewer, target, lastAt, count } = evidence.pairs;
    const fellAt = falls.reduce((latest, times) => latest.map((at, vacant) => Math.max(at, times[vacant]!)));
    this.evidence = evidence;
    this.byPair = new Int32Array(fellAt.some(Number.isFinite) ? count : 0);
    if (this.byPair.length === 0) return;
    for (let row = 0; row < evidence.count; row++) {
      const pair = evidence.pair[row]!;
      const fall = fellAt[target[pair]!]!;
      if (evidence.at[row]! > fall || lastAt[pair]! <= fall || isAnchor[reviewer[pair]!] === 1) continue;
      if (Number.isNaN(evidence.meanScore[row]!)) continue;
      this.rows.add(row);
      this.byPair[pair]!++;
    }
  }

  has(row: number): boolean {
    return this.byPair.length > 0 && this.rows.has(row);
  }

  countOf(pair: number): number {
    return pair < this.byPair.length ? this.byPair[pair]! : 0;
  }

  takenFrom(aspect: Aspect): Aspect {
    if (this.rows.size === 0) return aspect;
    const { scores, pair } = this.evidence;
    const reviews = aspect.reviews.slice();
    const scoreSum = aspect.scoreSum.slice();
    for (const row of this.rows) {
      if (Number.isNaN(scores[row * DIMENSION_COUNT + aspect.dimension]!)) continue;
      // An emptied sum must be exactly 0, whatever rounding has left of it.
      scoreSum[pair[row]!] = --reviews[pair[row]!]! === 0 ? 0 : scoreSum[pair[row]!]! - aspect.scoreOf(row);
    }
    return { ...aspect, reviews, scoreSum };
  }
}
