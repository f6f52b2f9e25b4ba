import { expect, test } from 'vitest';
import { createStreams } from '../../../src/engine/simulator/random.ts';
import { measuresOf, Sample } from '../../../src/lab/sweep/sample.ts';
import { estimateDifference, estimateMean, estimateShare } from '../../../src/lab/sweep/statistics.ts';

const near = (...values) => values.map((value) => expect.closeTo(value, 4));
const ones = (count, of) => Array.from({ length: of }, (_, index) => Number(index < count));

// Extra hours of sleep under two drugs (Student, 1908). The paired interval is the one that R's t.test gives.
const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];

test("a mean and a paired difference get Student's interval", () => {
  expect(estimateMean(first)).toEqual({ mean: 0.75, ci95: near(-0.52978, 2.02978), n: 10 });
  expect(estimateDifference(second, first, false)).toEqual({ mean: 1.58, ci95: near(0.70011, 2.45989), n: 10 });
});

test("a share gets Wilson's interval, which has a width when all runs agree", () => {
  expect(estimateShare(ones(81, 263)).ci95).toEqual(near(0.2553, 0.3662));
  expect(estimateShare(ones(0, 20))).toEqual({ mean: 0, ci95: [0, ...near(0.1611)], n: 20 });
  expect(estimateShare(ones(100, 100))).toEqual({ mean: 1, ci95: [...near(0.963), 1], n: 100 });
  expect(estimateDifference(ones(5, 10), ones(5, 10), true)).toEqual({ mean: 0, ci95: near(-0.231, 0.231), n: 10 });
});

test('what was not measured is left out, and never counts as 0', () => {
  expect(estimateMean([Number.NaN])).toEqual({ mean: null, ci95: null, n: 0 });
  expect(estimateMean([Number.NaN, 3])).toEqual({ mean: 3, ci95: null, n: 1 });
  expect(estimateDifference([1, Number.NaN, 5], [0, 7, Number.NaN], false)).toEqual({ mean: 1, ci95: null, n: 1 });
  expect(estimateMean(Array(1000).fill(0.1))).toEqual({ mean: 0.1, ci95: [0.1, 0.1], n: 1000 });
});

test('about 95% of intervals hold the true value', () => {
  const random = createStreams(1)('coverage');
  const coverage = (truth, estimate) => {
    const intervals = Array.from({ length: 3000 }, () => estimate().ci95);
    return intervals.filter(([low, high]) => low <= truth && truth <= high).length / intervals.length;
  };
  const draws = (count, draw) => Array.from({ length: count }, draw);
  const coins = (chance) => draws(40, () => Number(random.chance(chance)));
  for (const share of [
    coverage(0, () => estimateMean(draws(3, () => random.normal()))),
    coverage(0.8, () => estimateShare(coins(0.8))),
    coverage(0.3, () => estimateDifference(coins(0.8), coins(0.5), true)),
  ]) {
    expect(share).toBeGreaterThan(0.92);
    expect(share).toBeLessThan(0.975);
  }
});

test('a sample keeps numbers, shares and nested numbers by seed', () => {
  const measures = measuresOf({ a: 1, b: true, c: { d: 2, e: [1] }, f: 'x', g: null, h: Infinity, i: { 1: 5 } });
  expect(measures).toEqual({ a: 1, b: true, 'c.d': 2, g: null, h: null });
  const sample = new Sample(2);
  sample.set(1, measures);
  sample.set(0, { b: false });
  expect([sample.value('a', 0), sample.value('a', 1), sample.value('b', 0)]).toEqual([null, 1, false]);
  expect(sample.estimate('b')).toEqual(estimateShare([0, 1]));
});
