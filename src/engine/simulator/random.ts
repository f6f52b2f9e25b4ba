// @ts-expect-error Only the package's index has types, and that loads six more generators.
import alea from 'seedrandom/lib/alea.js';
import { digestOf } from '../digest.ts';
import { ln } from '../maths.ts';

/** One seeded stream of draws. */
export class Random {
  /** Uniform in [0, 1). */
  readonly next: () => number;
  private spareNormal = Number.NaN;

  constructor(seed: string) {
    // Alea gives correlated draws for neighbouring seeds unless they are hashed.
    this.next = alea(digestOf(seed));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** A whole number from 0 up to, but not including, `count`. */
  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other]!, result[last]!];
    }
    return result;
  }

  /** Standard normal, by the polar method, which yields two draws at a time. */
  normal(): number {
    const spare = this.spareNormal;
    if (!Number.isNaN(spare)) {
      this.spareNormal = Number.NaN;
      return spare;
    }
    for (;;) {
      const x = 2 * this.next() - 1;
      const y = 2 * this.next() - 1;
      const radius = x * x + y * y;
      if (radius >= 1 || radius === 0) continue;
      const scale = Math.sqrt((-2 * ln(radius)) / radius);
      this.spareNormal = y * scale;
      return x * scale;
    }
  }
}

/** The long-lived stream for a purpose. Draws for one purpose never shift those of another. */
export type Streams = (purpose: string) => Random;

export function createStreams(seed: number): Streams {
  const streams = new Map<string, Random>();
  return (purpose) => {
    let stream = streams.get(purpose);
    if (stream === undefined) {
      stream = new Random(`vacant-stream-v1\n${seed}\n${purpose}`);
      streams.set(purpose, stream);
    }
    return stream;
  };
}
