import { widened } from './columns.ts';

const FIRST_CAPACITY = 128;

/** Every (reviewer, target) pair with evidence, as columns. A pair is its row number; vacants are indexes. */
export class Pairs {
  count = 0;
  reviewer = new Int32Array(FIRST_CAPACITY);
  target = new Int32Array(FIRST_CAPACITY);
  /** Evidence of every kind. */
  rows = new Int32Array(FIRST_CAPACITY);
  /** Reviews alone, and the sum of their mean scores. */
  reviews = new Int32Array(FIRST_CAPACITY);
  scoreSum = new Float64Array(FIRST_CAPACITY);
  lastAt = new Float64Array(FIRST_CAPACITY);
  /** An open-addressed index of pair + 1, at most half full. A Map would take ten times the memory. */
  private buckets = new Int32Array(2 * FIRST_CAPACITY);

  /** The mean review score, or NaN if the pair has only adoptions and vouches. */
  meanScore(pair: number): number {
    return this.scoreSum[pair]! / this.reviews[pair]!;
  }

  findOrAdd(reviewer: number, target: number): number {
    if (this.count === this.reviewer.length) this.grow();
    const bucket = this.bucketOf(reviewer, target);
    if (this.buckets[bucket] !== 0) return this.buckets[bucket]! - 1;
    this.reviewer[this.count] = reviewer;
    this.target[this.count] = target;
    this.buckets[bucket] = ++this.count;
    return this.count - 1;
  }

  private bucketOf(reviewer: number, target: number): number {
    const { buckets } = this;
    const mask = buckets.length - 1;
    const mixed = Math.imul(Math.imul(reviewer, 0x9e3779b1) ^ target, 0x85ebca6b);
    for (let bucket = (mixed ^ (mixed >>> 15)) & mask; ; bucket = (bucket + 1) & mask) {
      const pair = buckets[bucket]! - 1;
      if (pair < 0 || (this.reviewer[pair] === reviewer && this.target[pair] === target)) return bucket;
    }
  }

  private grow(): void {
    const capacity = 2 * this.count;
    this.reviewer = widened(this.reviewer, capacity);
    this.target = widened(this.target, capacity);
    this.rows = widened(this.rows, capacity);
    this.reviews = widened(this.reviews, capacity);
    this.scoreSum = widened(this.scoreSum, capacity);
    this.lastAt = widened(this.lastAt, capacity);
    this.buckets = new Int32Array(2 * capacity);
    for (let pair = 0; pair < this.count; pair++) {
      this.buckets[this.bucketOf(this.reviewer[pair]!, this.target[pair]!)] = pair + 1;
    }
  }
}
