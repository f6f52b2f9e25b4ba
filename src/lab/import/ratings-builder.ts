import type { ImportedScale } from '../../engine/events.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { widened } from '../../projections/reputation/columns.ts';
import { MAX_RATINGS, MAX_USERS, type Ratings, rowNumbers, selectRatings } from './ratings.ts';

const FIRST_CAPACITY = 1024;

/** Gathers ratings in any order of time. */
export class RatingsBuilder {
  count = 0;
  readonly #names: string[] = [];
  readonly #users = new Map<string, number>();
  #rater = new Int32Array(FIRST_CAPACITY);
  #rated = new Int32Array(FIRST_CAPACITY);
  #score = new Float64Array(FIRST_CAPACITY);
  #at = new Float64Array(FIRST_CAPACITY);
  #inOrder = true;

  add(rater: string, rated: string, score: number, at: number): void {
    if (this.count === MAX_RATINGS) throw tooMany(MAX_RATINGS, 'ratings');
    if (this.count === this.#at.length) this.#grow();
    const row = this.count++;
    this.#rater[row] = this.#enrol(rater);
    this.#rated[row] = this.#enrol(rated);
    this.#score[row] = score;
    this.#at[row] = at;
    if (row > 0 && at < this.#at[row - 1]!) this.#inOrder = false;
  }

  userNamed(name: string): number | undefined {
    return this.#users.get(name);
  }

  /** Ratings with the same time keep the order in which they were added. */
  finish(scale: ImportedScale, namedAnchors: Ratings['namedAnchors']): Ratings {
    const { count } = this;
    const at = this.#at.subarray(0, count);
    const ratings: Ratings = {
      names: this.#names,
      rater: this.#rater.subarray(0, count),
      rated: this.#rated.subarray(0, count),
      score: this.#score.subarray(0, count),
      at,
      scale,
      namedAnchors,
    };
    if (this.#inOrder) return ratings;
    return selectRatings(
      ratings,
      rowNumbers(count).sort((a, b) => at[a]! - at[b]!),
    );
  }

  #enrol(name: string): number {
    let user = this.#users.get(name);
    if (user === undefined) {
      if (this.#names.length === MAX_USERS) throw tooMany(MAX_USERS, 'users');
      user = this.#names.push(name) - 1;
      this.#users.set(name, user);
    }
    return user;
  }

  #grow(): void {
    const capacity = 2 * this.count;
    this.#rater = widened(this.#rater, capacity);
    this.#rated = widened(this.#rated, capacity);
    this.#score = widened(this.#score, capacity);
    this.#at = widened(this.#at, capacity);
  }
}

function tooMany(limit: number, what: string): VacantError {
  return new VacantError(
    'too_many_ratings',
    `The limit is ${limit.toLocaleString('en')} ${what}. Use a part.`,
    'usage',
  );
}
