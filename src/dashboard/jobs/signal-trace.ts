import { explainRow } from '../../projections/reputation/explain.ts';
import type { World } from '../../projections/world.ts';

export interface TracedPair {
  reviewer: string;
  target: string;
  reviews: number;
  /** The factor of that name in `vacant explain`, or 1 where it has none. */
  discount: number;
  signals: Record<string, number | null>;
}

export interface SignalTrace {
  /** The vacants that give and get the most reviews, out of `total`. */
  labels: string[];
  total: number;
  pairs: TracedPair[];
}

const MOST_VACANTS = 20;

export function signalTrace(world: World): SignalTrace {
  const { evidence, conduct } = world;
  const { reviewer, target, reviews, count } = evidence.pairs;
  const involvement = new Map<number, number>();
  for (let pair = 0; pair < count; pair++) {
    for (const index of [reviewer[pair]!, target[pair]!])
      involvement.set(index, (involvement.get(index) ?? 0) + reviews[pair]!);
  }
  const busiest = [...involvement].sort((a, b) => b[1] - a[1]).slice(0, MOST_VACANTS);
  const labels = new Map(
    busiest.sort((a, b) => a[0] - b[0]).map(([index]) => [index, conduct.records[index]!.vacant.label]),
  );
  const pairs = new Map<number, TracedPair>();
  for (let row = 0; row < evidence.count; row++) {
    const pair = evidence.pair[row]!;
    if (pairs.has(pair) || reviews[pair] === 0 || !labels.has(reviewer[pair]!) || !labels.has(target[pair]!)) continue;
    const { reviewer: by, factors, signals } = explainRow(world.assess(), row);
    const discount = factors.discount ?? 1;
    pairs.set(pair, { reviewer: by, target: labels.get(target[pair]!)!, reviews: reviews[pair]!, discount, signals });
  }
  return { labels: [...labels.values()], total: involvement.size, pairs: [...pairs.values()] };
}
