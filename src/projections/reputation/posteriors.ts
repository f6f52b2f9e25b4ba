import type { Basis } from '../mechanisms/mechanism.ts';
import type { Seat } from '../signals/conduct.ts';
import { floats, widened } from './columns.ts';
import { Decay } from './decay.ts';
import { DIMENSION_COUNT } from './dimensions.ts';

/** Each seat has two cells a dimension: the evidence for, and the evidence against. */
const SEAT_CELLS = 2 * DIMENSION_COUNT;

/** The Beta posteriors that one weighing of the evidence gives. A vacant's own are pooled over its seats. */
export class Posteriors {
  private readonly basis: Basis;
  private readonly weightOf: (row: number) => number;
  private readonly decay: Decay;
  private sums: Float64Array;
  /** The cells in `sums` that drift has shrunk. */
  private readonly shrunk = new Set<number>();

  constructor(basis: Basis, weightOf: (row: number) => number) {
    this.basis = basis;
    this.weightOf = weightOf;
    this.decay = new Decay(basis.dimensions.halfLifeDays);
    this.sums = floats(basis.conduct.seats.length * SEAT_CELLS);
    for (let row = 0; row < basis.evidence.count; row++) this.accumulate(this.sums, row, weightOf(row));
    this.applyDrift();
  }

  /** Counts a row that came after the weighing. */
  addLater(row: number): void {
    const needed = this.basis.conduct.seats.length * SEAT_CELLS;
    if (needed > this.sums.length) this.sums = widened(this.sums, Math.max(needed, 2 * this.sums.length));
    this.accumulate(this.sums, row, this.weightOf(row));
  }

  alpha(seats: readonly Seat[], dimension: number): number {
    return this.basis.dimensions.priorAlpha[dimension]! + pooled(this.sums, seats, 2 * dimension);
  }

  beta(seats: readonly Seat[], dimension: number): number {
    return this.basis.dimensions.priorBeta[dimension]! + pooled(this.sums, seats, 2 * dimension + 1);
  }

  effectiveSample(seats: readonly Seat[], dimension: number): number {
    return pooled(this.sums, seats, 2 * dimension) + pooled(this.sums, seats, 2 * dimension + 1);
  }

  /** The weighted mean over dimensions, plus `deviations` standard deviations in each. */
  score(seats: readonly Seat[], weights: readonly number[], deviations: number): number {
    const { sums } = this;
    const { priorAlpha, priorBeta } = this.basis.dimensions;
    // Most vacants have one seat, which needs no pooling.
    const own = seats.length === 1 ? seats[0]!.index * SEAT_CELLS : sums.length;
    const alone = own < sums.length;
    let score = 0;
    for (let dimension = 0, cell = 0; dimension < DIMENSION_COUNT; dimension++, cell += 2) {
      const alpha = priorAlpha[dimension]! + (alone ? sums[own + cell]! : pooled(sums, seats, cell));
      const total = alpha + (priorBeta[dimension]! + (alone ? sums[own + cell + 1]! : pooled(sums, seats, cell + 1)));
      const mean = alpha / total;
      score += weights[dimension]! * (mean + deviations * Math.sqrt((mean * (1 - mean)) / (total + 1)));
    }
    return score;
  }

  /** What time and drift leave of a row's weight on one dimension. */
  fadingOf(row: number, dimension: number): { decay: number; drift: number } {
    const { evidence, now } = this.basis;
    const isShrunk = this.shrunk.has(evidence.seat[row]! * SEAT_CELLS + 2 * dimension);
    return { decay: this.decay.after(now - evidence.at[row]!)[dimension]!, drift: isShrunk ? this.driftSince(row) : 1 };
  }

  private accumulate(sums: Float64Array, row: number, weight: number): void {
    const { evidence, now } = this.basis;
    const { scores } = evidence;
    const left = this.decay.after(now - evidence.at[row]!);
    const first = evidence.seat[row]! * SEAT_CELLS;
    for (let dimension = 0, cell = row * DIMENSION_COUNT; dimension < DIMENSION_COUNT; dimension++, cell++) {
      const score = scores[cell]!;
      if (Number.isNaN(score)) continue;
      const counted = weight * left[dimension]!;
      sums[first + 2 * dimension]! += counted * score;
      sums[first + 2 * dimension + 1]! += counted * (1 - score);
    }
  }

  private driftSince(row: number): number {
    const { evidence, conduct } = this.basis;
    return (conduct.seats[evidence.seat[row]!]!.drift?.discount ?? 1) / evidence.driftBefore[row]!;
  }

  private applyDrift(): void {
    const { evidence, conduct } = this.basis;
    const drifted = conduct.seats.filter((seat) => seat.drift !== null && seat.drift.discount < 1);
    if (drifted.length === 0) return;
    const after = floats(this.sums.length);
    for (let row = 0; row < evidence.count; row++)
      this.accumulate(after, row, this.weightOf(row) * this.driftSince(row));
    for (const seat of drifted) {
      for (let dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        this.shrinkUnlessItFlatters(seat, dimension, after);
    }
  }

  /** A change of style must not wash a bad record, on the substrate or in the vacant's pooled mean. */
  private shrinkUnlessItFlatters(seat: Seat, dimension: number, after: Float64Array): void {
    const cell = seat.index * SEAT_CELLS + 2 * dimension;
    const lostFor = this.sums[cell]! - after[cell]!;
    const lostAgainst = this.sums[cell + 1]! - after[cell + 1]!;
    // Taking evidence away lowers a mean exactly when that evidence was better than the mean.
    const lowers = (seats: readonly Seat[]): boolean =>
      lostFor * this.beta(seats, dimension) >= lostAgainst * this.alpha(seats, dimension);
    if (!lowers([seat]) || !lowers(this.basis.conduct.records[seat.vacant]!.seats)) return;
    this.sums.set(after.subarray(cell, cell + 2), cell);
    this.shrunk.add(cell);
  }
}

function pooled(sums: Float64Array, seats: readonly Seat[], offset: number): number {
  let sum = 0;
  for (let place = 0; place < seats.length; place++) {
    const cell = seats[place]!.index * SEAT_CELLS + offset;
    if (cell < sums.length) sum += sums[cell]!;
  }
  return sum;
}
