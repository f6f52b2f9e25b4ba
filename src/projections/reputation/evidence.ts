import { REVIEW_SOURCES, type ReviewGiven } from '../../engine/events.ts';
import { clip01 } from '../../engine/maths.ts';
import type { ScoringParams } from '../scoring-params.ts';
import type { Seat } from '../signals/conduct.ts';
import { widened } from './columns.ts';
import { DIMENSION_COUNT, DIMENSIONS } from './dimensions.ts';
import { Pairs } from './pairs.ts';

export const SOURCES = [...REVIEW_SOURCES, 'adoption', 'attestation', 'imported_rating'] as const;
export type Source = (typeof SOURCES)[number];

/** Weights in the order of `SOURCES`. */
export function sourceWeights(params: ScoringParams): number[] {
  return SOURCES.map((source) => params[`${source}_weight`]);
}

/** Who said it about whom, and where in the log. */
export interface Testimony {
  reviewer: number;
  seat: Seat;
  byCaller: boolean;
  at: number;
  position: number;
}

const FIRST_CAPACITY = 256;
const HONESTY = DIMENSIONS.indexOf('honesty');
const ADOPTION = DIMENSIONS.indexOf('adoption');

/**
 * Every review, adoption and vouch, unweighted, as columns. Nothing is folded away, so a ring that is found late has
 * its earlier reviews discounted too.
 */
export class Evidence {
  count = 0;
  readonly pairs = new Pairs();
  pair = new Int32Array(FIRST_CAPACITY);
  /** 1 for its pair's first row, 2 for the second, and so on. */
  ordinal = new Int32Array(FIRST_CAPACITY);
  seat = new Int32Array(FIRST_CAPACITY);
  /** A place in `SOURCES`, as the reviewer claimed it. */
  source = new Uint8Array(FIRST_CAPACITY);
  byCaller = new Uint8Array(FIRST_CAPACITY);
  at = new Float64Array(FIRST_CAPACITY);
  position = new Int32Array(FIRST_CAPACITY);
  /** The seat's drift discount at the time, which this row is not charged for. */
  driftBefore = new Float64Array(FIRST_CAPACITY);
  /** The mean of the scores that a review gave; NaN for other rows. */
  meanScore = new Float64Array(FIRST_CAPACITY);
  /** Five cells a row, in the order of `DIMENSIONS`; NaN where the row is silent. */
  scores = new Float64Array(FIRST_CAPACITY * DIMENSION_COUNT);

  /** A self-score is judged against each review of its answer, and counts on honesty with that review's weight. */
  addReview(
    testimony: Testimony,
    review: ReviewGiven,
    selfScore: number | undefined,
    selfScorePenalty: number,
  ): number {
    const row = this.addRow(testimony, review.source);
    const { scores, pairs } = this;
    const first = row * DIMENSION_COUNT;
    scores[first] = review.scores.factual ?? Number.NaN;
    scores[first + 1] = review.scores.logical ?? Number.NaN;
    scores[first + 2] = review.scores.relevance ?? Number.NaN;
    scores[first + HONESTY] = review.scores.honesty ?? Number.NaN;
    const mean = meanOfScored(scores, first, first + HONESTY + 1);
    this.meanScore[row] = mean;
    pairs.reviews[this.pair[row]!]!++;
    pairs.scoreSum[this.pair[row]!]! += mean;
    if (selfScore !== undefined) {
      const seen = meanOfScored(scores, first, first + HONESTY);
      const candour = Math.max(0, 1 - selfScorePenalty * Math.abs(selfScore - seen));
      if (!Number.isNaN(seen)) scores[first + HONESTY] = ((review.scores.honesty ?? candour) + candour) / 2;
    }
    return row;
  }

  /** An imported rating is one score for a piece of work, so it counts on the three dimensions of work alike. */
  addRating(testimony: Testimony, score: number, contrast: number): number {
    const row = this.addRow(testimony, 'imported_rating');
    const stretched = clip01(score + (contrast - 1) * (score - 0.5));
    for (let cell = row * DIMENSION_COUNT; cell < row * DIMENSION_COUNT + HONESTY; cell++)
      this.scores[cell] = stretched;
    this.meanScore[row] = score;
    this.pairs.reviews[this.pair[row]!]!++;
    this.pairs.scoreSum[this.pair[row]!]! += score;
    return row;
  }

  addAdoption(testimony: Testimony, adopted: boolean): number {
    const row = this.addRow(testimony, 'adoption');
    this.scores[row * DIMENSION_COUNT + ADOPTION] = adopted ? 1 : 0;
    return row;
  }

  addAttestation(testimony: Testimony): number {
    const row = this.addRow(testimony, 'attestation');
    this.scores[row * DIMENSION_COUNT + HONESTY] = 1;
    return row;
  }

  private addRow({ reviewer, seat, byCaller, at, position }: Testimony, source: Source): number {
    if (this.count === this.pair.length) this.grow();
    const row = this.count++;
    const pair = this.pairs.findOrAdd(reviewer, seat.vacant);
    this.pairs.lastAt[pair] = at;
    this.pair[row] = pair;
    this.ordinal[row] = ++this.pairs.rows[pair]!;
    this.seat[row] = seat.index;
    seat.evidenceRows++;
    this.source[row] = SOURCES.indexOf(source);
    this.byCaller[row] = byCaller ? 1 : 0;
    this.at[row] = at;
    this.position[row] = position;
    this.driftBefore[row] = seat.drift === null ? 1 : seat.drift.discount;
    this.meanScore[row] = Number.NaN;
    for (let cell = row * DIMENSION_COUNT; cell < (row + 1) * DIMENSION_COUNT; cell++) this.scores[cell] = Number.NaN;
    return row;
  }

  private grow(): void {
    // Room that is never written takes no memory, while each copy holds the rows twice until it is collected.
    const capacity = 4 * this.count;
    this.pair = widened(this.pair, capacity);
    this.ordinal = widened(this.ordinal, capacity);
    this.seat = widened(this.seat, capacity);
    this.source = widened(this.source, capacity);
    this.byCaller = widened(this.byCaller, capacity);
    this.at = widened(this.at, capacity);
    this.position = widened(this.position, capacity);
    this.driftBefore = widened(this.driftBefore, capacity);
    this.meanScore = widened(this.meanScore, capacity);
    this.scores = widened(this.scores, capacity * DIMENSION_COUNT);
  }
}

function meanOfScored(scores: Float64Array, from: number, to: number): number {
  let sum = 0;
  let count = 0;
  for (let cell = from; cell < to; cell++) {
    if (Number.isNaN(scores[cell]!)) continue;
    sum += scores[cell]!;
    count++;
  }
  return sum / count;
}
