import { expect, test } from 'vitest';
import { DAY_MS } from '../../src/engine/time.ts';
import { MECHANISMS } from '../../src/projections/mechanisms/built-in.ts';
import { explain } from '../../src/projections/reputation/explain.ts';
import { World } from '../../src/projections/world.ts';

type Rating = [rater: string, rated: string, score: number, day?: number];

function rate(world: World, ratings: Rating[]): World {
  for (const [by, subject, score, day = 0] of ratings) {
    const at = day * DAY_MS;
    for (const label of [by, subject]) {
      if (!world.byLabel(label)) world.apply({ type: 'user.imported', by: label, seq: 0, at, label });
    }
    world.apply({ type: 'rating.imported', by, seq: world.named(by).nextSeq, at, subject, score });
  }
  return world;
}

function worldOf(name: string, ratings: Rating[], params = {}): World {
  const mechanism = MECHANISMS.find((candidate) => candidate.name === name);
  return rate(new World({ imported: true, anchors: ['a'], mechanism, params }), ratings);
}

const meanOf = (world: World, label: string) => world.assess().mean(world.named(label));

// biome-ignore format: a rating a group
const RATINGS: Rating[] = [['a', 'b', 1], ['a', 'b', 0.8], ['a', 'c', 0.9], ['c', 'b', 0], ['b', 'c', 0.7], ['d', 'c', 0.2]];

test('mean is the plain mean, and neutral for the unrated', () => {
  const world = worldOf('mean', RATINGS);
  expect(meanOf(world, 'b')).toBeCloseTo(0.6, 12);
  expect(meanOf(world, 'a')).toBe(0.5);
});

test('beta is (r + 1) / (r + s + 2) with forgetting, and a negative review can count for more', () => {
  // biome-ignore format: a rating a group
  const ratings: Rating[] = [['a', 'b', 1, 0], ['c', 'b', 0, 90]];
  const factual = (world: World) => explain(world, world.named('b')).reputation.factual.mean;
  expect(factual(worldOf('beta', ratings))).toBeCloseTo(1.5 / 3.5, 6);
  const stressed = worldOf('beta', ratings, { negative_review_weight: 10 });
  expect(factual(stressed)).toBeCloseTo(1.5 / 12.5, 6);
  expect(explain(stressed, stressed.named('b')).reviews.map(({ factors }) => factors.negative)).toEqual([1, 10]);
});

test('eigentrust is the fixed point of t = (1 − a) Cᵀ t + a p', () => {
  // a trusts b twice as much as c, b trusts c, and c trusts nobody, so its trust goes back to a.
  const visits = { a: 1, b: (0.85 * 2) / 3, c: 0.85 / 3 + (0.85 * 0.85 * 2) / 3, d: 0 };
  const total = visits.a + visits.b + visits.c;
  const world = worldOf('eigentrust', RATINGS);
  for (const [label, visit] of Object.entries(visits)) {
    const score = meanOf(world, label);
    expect(score / (1 - score) / 4).toBeCloseTo(visit / total, 3);
  }
});

test('fairness and goodness satisfy the two equations that define them', () => {
  const world = worldOf('fairness_goodness', RATINGS);
  const goodness = (label: string) => 2 * meanOf(world, label) - 1;
  const [a, , , c, b, d] = RATINGS.map((_, row) => world.assess().weighing.weightOf(row));
  expect(goodness('b')).toBeCloseTo((a * 0.8 - c) / 2, 10);
  expect(goodness('c')).toBeCloseTo((a * 0.8 + b * 0.4 - d * 0.6) / 3, 10);
  expect(a).toBeCloseTo(1 - (Math.abs(0.8 - goodness('b')) + Math.abs(0.8 - goodness('c'))) / 4, 2);
  expect(c).toBeCloseTo(1 - Math.abs(-1 - goodness('b')) / 2, 2);
});

test.each(['mean', 'fairness_goodness'])('%s counts reviews and vacants that come after its weighing', (name) => {
  const world = worldOf(name, RATINGS);
  const { weighing } = world.assess();
  rate(world, [['e', 'f', 1]]);
  expect(weighing.scoreOf!(world.named('f').index)).toBe(1);
  rate(world, [['e', 'f', 0.5]]);
  expect(weighing.scoreOf!(world.named('f').index)).toBe(0.75);
});
