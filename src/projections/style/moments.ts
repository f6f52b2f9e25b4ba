import { STYLE_FEATURE_COUNT, type StyleVector } from '../../engine/events.ts';
import { STYLE_FEATURES } from './features.ts';

const LEAST_VARIANCE = STYLE_FEATURES.map(({ resolution }) => resolution * resolution);

// Each feature has three cells: its mean, its sample variance, and how many responses it was measured in.
const CELLS = 3;
const NOISE_SPREAD = Math.sqrt(2 * STYLE_FEATURE_COUNT);
const EMPTY_CELLS = Array.from(new Float64Array(STYLE_FEATURE_COUNT * CELLS));

/** The running mean and variance of each style feature. */
export class StyleMoments {
  responses = 0;
  /** The fewest responses behind any feature that has enough to be compared. */
  private leastCount = 2;
  private readonly cells = EMPTY_CELLS.slice();

  add(features: StyleVector): void {
    const { cells } = this;
    let leastCount = ++this.responses;
    for (let feature = 0, cell = 0; feature < STYLE_FEATURE_COUNT; feature++, cell += CELLS) {
      const value = features[feature] as number | null;
      if (value === null) {
        if (cells[cell + 2]! > 1) leastCount = Math.min(leastCount, cells[cell + 2]!);
        continue;
      }
      const count = ++cells[cell + 2]!;
      const gap = value - cells[cell]!;
      cells[cell]! += gap / count;
      if (count < 2) continue;
      cells[cell + 1] = (cells[cell + 1]! * (count - 2)) / (count - 1) + (gap * gap) / count;
      leastCount = Math.min(leastCount, count);
    }
    this.leastCount = leastCount;
  }

  /**
   * The standardised distance between two mean styles, less what sampling alone would give: its expected share and
   * `noiseMargin` standard deviations more. `null` if they have no feature in common.
   *
   * `otherShare` is the other side's part in the yardstick: 0 against a baseline, so that turning erratic cannot hide
   * a change, and 0.5 between equals. It may stop early and give `enough`, once the distance is surely no less.
   */
  distanceTo(other: StyleMoments, otherShare: number, noiseMargin: number, enough = Infinity): number | null {
    const a = this.cells;
    const b = other.cells;
    // No feature's noise exceeds this, which bounds what the features not yet seen can take back.
    const mostNoise = Math.max(1 / ((1 - otherShare) * this.leastCount), 1 / (otherShare * other.leastCount));
    const surely = enough * enough + mostNoise * (STYLE_FEATURE_COUNT + noiseMargin * NOISE_SPREAD);
    let measured = false;
    let excess = 0;
    let noiseVariance = 0;
    for (let feature = 0, cell = 0; feature < STYLE_FEATURE_COUNT; feature++, cell += CELLS) {
      const countA = a[cell + 2]!;
      const countB = b[cell + 2]!;
      if (countA < 2 || countB < 2) continue;
      measured = true;
      const varianceA = a[cell + 1]!;
      const varianceB = b[cell + 1]!;
      const variance = varianceA * (1 - otherShare) + varianceB * otherShare;
      const scale = 1 / Math.max(variance, LEAST_VARIANCE[feature]!);
      const gap = a[cell]! - b[cell]!;
      const noise = ((varianceA * countB + varianceB * countA) / (countA * countB)) * scale;
      excess += gap * gap * scale - noise;
      if (excess > surely) return enough;
      noiseVariance += 2 * noise * noise;
    }
    if (!measured) return null;
    excess -= noiseMargin * Math.sqrt(noiseVariance);
    return excess > 0 ? Math.sqrt(excess) : 0;
  }
}
