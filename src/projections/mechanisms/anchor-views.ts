import { DAY_MS } from '../../engine/time.ts';
import { floats, integers } from '../reputation/columns.ts';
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
  /** The time of their last review before its latest sharp fall; -Infinity if they have seen none. */
  fellAt: Float64Array;
}

/** The anchors' latest scores for each target on one aspect, back to the last sharp change in them. */
export function anchorViews({ evidence, params }: Basis, isAnchor: Uint8Array, { scoreOf }: Aspect): AnchorViews {
  const vacants = isAnchor.length;
  const { reviewer, target } = evidence.pairs;
  // The anchors' rows on each target, as a chain from the latest back.
  const latest = integers(vacants).fill(-1);
  const earlier = integers(evidence.count);
  for (let row = 0; row < evidence.count; row++) {
    const pair = evidence.pair[row]!;
    if (isAnchor[reviewer[pair]!] === 0 || Number.isNaN(evidence.meanScore[row]!)) continue;
    earlier[row] = latest[target[pair]!]!;
    latest[target[pair]!] = row;
  }

  const views: AnchorViews = {
    count: new Uint8Array(vacants),
    mean: floats(vacants),
    variance: floats(vacants),
    lastAt: floats(vacants),
    fellAt: floats(vacants).fill(Number.NEGATIVE_INFINITY),
  };
  const recent = new RecentScores(params);
  for (let vacant = 0; vacant < vacants; vacant++) {
    let row = latest[vacant]!;
    if (row < 0) continue;
    views.lastAt[vacant] = evidence.at[row]!;
    const since = evidence.at[row]! - params.anchor_praise_memory_days * DAY_MS;
    recent.count = 0;
    for (; row >= 0 && recent.count < SEARCHED_REVIEWS && evidence.at[row]! >= since; row = earlier[row]!) {
      recent.addEarlier(scoreOf(row), evidence.at[row]!);
    }
    views.fellAt[vacant] = recent.dropBeforeChange();
    recent.count = Math.min(recent.count, params.anchor_recent_reviews);
    views.count[vacant] = recent.count;
    views.mean[vacant] = recent.mean(0, recent.count);
    views.variance[vacant] = recent.varianceWithout(0) / recent.count;
  }
  return views;
}

/** How far back a change is looked for: the most that `anchor_recent_reviews` can be. */
const SEARCHED_REVIEWS = 64;
/** One stray score is no change. */
const LEAST_AFTER_CHANGE = 2;

/** One target's scores from the latest back, as running totals. */
class RecentScores {
  count = 0;
  private readonly params: ScoringParams;
  private readonly sums = floats(SEARCHED_REVIEWS + 1);
  private readonly squares = floats(SEARCHED_REVIEWS + 1);
  private readonly times = floats(SEARCHED_REVIEWS);

  constructor(params: ScoringParams) {
    this.params = params;
  }

  addEarlier(score: number, at: number): void {
    this.times[this.count] = at;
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

  /**
   * Cuts at the split whose two sides differ most, for as long as they differ by more than chance allows. Gives the
   * time of the last score before the latest fall, or -Infinity.
   */
  dropBeforeChange(): number {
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
    const chance = params.anchor_change * params.anchor_change * this.varianceWithout(mostExplained);
    if (mostExplained <= chance) return Number.NEGATIVE_INFINITY;
    const fellAt = this.mean(0, kept) < this.mean(kept, count) ? this.times[kept]! : Number.NEGATIVE_INFINITY;
    this.count = kept;
    return Math.max(fellAt, this.dropBeforeChange());
  }
}
