import type { ImportedScale } from '../../engine/events.ts';

/** Ratings as columns, in order of time. Users are places in `names`. */
export interface Ratings {
  names: readonly string[];
  rater: Int32Array;
  rated: Int32Array;
  /** From 0 to 1. */
  score: Float64Array;
  /** Integer milliseconds. */
  at: Float64Array;
  scale: ImportedScale;
  /** `null` leaves the choice to `anchorsOf`. */
  namedAnchors: readonly number[] | null;
}

export const MAX_RATINGS = 20_000_000;
export const MAX_USERS = 1_000_000;

const DEFAULT_ANCHORS = 10;

export function isNegative(score: number): boolean {
  return score < 0.5;
}

/** How many of the earliest ratings the default anchors are chosen from. */
export function anchorWindow(ratings: Ratings): number {
  return Math.ceil(ratings.at.length / 5);
}

/** The named anchors, or else the users who got the most favourable ratings early on. Ties go to the first rated. */
export function anchorsOf(ratings: Ratings): readonly number[] {
  if (ratings.namedAnchors !== null) return ratings.namedAnchors;
  const favours = new Map<number, number>();
  for (let row = 0, end = anchorWindow(ratings); row < end; row++) {
    if (ratings.score[row]! > 0.5) favours.set(ratings.rated[row]!, (favours.get(ratings.rated[row]!) ?? 0) + 1);
  }
  const ranked = [...favours].sort(([, a], [, b]) => b - a);
  return ranked.slice(0, DEFAULT_ANCHORS).map(([user]) => user);
}

/** These rows, in this order. */
export function selectRatings(ratings: Ratings, rows: Int32Array): Ratings {
  const select = <Column extends Int32Array | Float64Array>(column: Column): Column => {
    const selected = column.slice(0, rows.length) as Column;
    for (let place = 0; place < rows.length; place++) selected[place] = column[rows[place]!]!;
    return selected;
  };
  const { rater, rated, score, at } = ratings;
  return { ...ratings, rater: select(rater), rated: select(rated), score: select(score), at: select(at) };
}

export function rowNumbers(count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}
