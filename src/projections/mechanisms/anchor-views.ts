import { DAY_MS } from '../../engine/time.ts';
import type { ScoringParams } from '../scoring-params.ts';
import type { Aspect } from './aspects.ts';
import type { Basis } from './mechanism.ts';

/** What the anchors have lately seen of each vacant, as columns by vacant index. */
export interface AnchorViews {
  /** The reviews behind the view; 0 where there is none. */
  count: Uint8Array;
  mean: Float64Array;
  /** The variance of that mean. */
  variance: Float64Array;
  lastAt: Float64Array;
}

/** The anchors' latest scores for each target on one aspect, back to the last sharp change in them. */
export function anchorViews({ evidence, params }: Basis, isAnchor: Uint8Array, { scoreOf }: Aspect): AnchorViews {
  const vacants = isAnchor.length;
  const { reviewer, target } = evidence.pairs;
  // The anchors' rows on each target, as a chain from the latest back.
  const latest = new Int32Array(vacants).fill(-1);
  const earlier = new Int32Array(evidence.count);
  for (let row = 0; row < evidence.count; row++) {
    const pair = evidence.pair[row]!;
    if (isAnchor[reviewer[pair]!] === 0 || Number.isNaN(evidence.meanScore[row]!)) continue;
    earlier[row] = latest[target[pair]!]!;
    latest[target[pair]!] = row;
  }

  const views: AnchorViews = {
    count: new Uint8Array(vacants),
    mean: new Float64Array(vacants),
    variance: new Float64Array(vacants),
    lastAt: new Float64Array(vacants),
  };
  const recent = new RecentScores(params);
  for (let vacant = 0; vacant < vacants; vacant++) {
    let row = latest[vacant]!;
    if (row < 0) continue;
    views.lastAt[vacant] = evidence.at[row]!;
    const since = evidence.at[row]! - params.anchor_praise_memory_days * DAY_MS;
    recent.count = 0;
    for (; row >= 0 && recent.count < params.anchor_recent_reviews && evidence.at[row]! >= since; row = earlier[row]!) {
      recent.addEarlier(scoreOf(row));
    }
    recent.dropBeforeChange();
    views.count[vacant] = recent.count;
    views.mean[vacant] = recent.mean(0, recent.count);
    views.variance[vacant] = recent.varianceWithout(0) / recent.count;
  }
  return views;
}

/** One stray score is no change. */
const LEAST_AFTER_CHANGE = 2;

/** One target's scores from the latest back, as running totals. */
class RecentScores {
  count = 0;
  private readonly params: ScoringParams;
  private readonly sums: Float64Array;
  private readonly squares: Float64Array;

  constructor(params: ScoringParams) {
    this.params = params;
    this.sums = new Float64Array(params.anchor_recent_reviews + 1);
    this.squares = new Float64Array(params.anchor_recent_reviews + 1);
  }

  addEarlier(score: number): void {
    this.sums[this.count + 1] = this.sums[this.count]! + score;
    this.squares[this.count + 1] = this.squares[this.count]! + score * score;
    this.count++;
  }

  mean(from: number, to: number): number {
    return (this.sums[to]! - this.sums[from]!) / (to - from);
  }

  /**
   * The variance of one score, once a part of the sum of squares is explained. Checks that only pass or fail scatter
   * far more than `review_noise`, so that is only the least it can be.
   */
  varianceWithout(explained: number): number {
    const { count, params } = this;
    const scatter = this.squares[count]! - this.sums[count]! * this.mean(0, count) - explained;
    return Math.max(params.review_noise * params.review_noise, scatter / Math.max(1, count - 1));
  }

  /** Cuts at the split whose two sides differ most, for as long as they differ by more than chance allows. */
  dropBeforeChange(): void {
    const { count, params } = this;
    let mostExplained = 0;
    let kept = count;
    for (let split = LEAST_AFTER_CHANGE; split < count; split++) {
      const gap = this.mean(0, split) - this.mean(split, count);
      const explained = (gap * gap * split * (count - split)) / count;
      if (explained <= mostExplained) continue;
      mostExplained = explained;
      kept = split;
    }
    if (mostExplained <= params.anchor_change * params.anchor_change * this.varianceWithout(mostExplained)) return;
    this.count = kept;
    this.dropBeforeChange();
  }
}
