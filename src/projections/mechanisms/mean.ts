import type { Basis, Mechanism, Weighing } from './mechanism.ts';

export const mean: Mechanism = {
  name: 'mean',
  summary: 'baseline: the plain mean of all reviews, whoever gave them and when',
  weigh,
};

function weigh({ evidence, conduct }: Basis): Weighing {
  const sums = new Array<number>(conduct.records.length).fill(0);
  const counts = sums.slice();
  let counted = 0;
  return {
    weightOf: () => 1,
    scoreOf(vacant: number): number {
      for (; counted < evidence.count; counted++) {
        const score = evidence.meanScore[counted]!;
        if (Number.isNaN(score)) continue;
        const target = evidence.pairs.target[evidence.pair[counted]!]!;
        sums[target] = (sums[target] ?? 0) + score;
        counts[target] = (counts[target] ?? 0) + 1;
      }
      return counts[vacant] ? sums[vacant]! / counts[vacant] : 0.5;
    },
  };
}
