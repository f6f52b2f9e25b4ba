import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { finish } from '../../src/engine/simulator/stage.ts';
import { DAY_MS } from '../../src/engine/time.ts';
import { explain, planRun, reputationReports } from '../../src/index.ts';
import { betaInterval } from '../../src/projections/reputation/beta-interval.ts';
import { prepareRun } from '../../src/scenarios/run.ts';
import { smallWorld } from './small-world.ts';

const reportOf = (world, label) => reputationReports(world.assess(), [world.byLabel(label)])[0];

test('with no evidence a vacant is at the priors, and flagged', () => {
  const { world } = smallWorld(['a']);
  expect(reportOf(world, 'a')).toMatchObject({
    factual: { mean: 0.5, ci95: [0.025, 0.975], effective_sample: 0, insufficient_data: true },
    honesty: { mean: 0.666667 },
    adoption: { mean: 0.25 },
    portability: null,
  });
});

test.each([
  ['ground_truth', 1],
  ['redteam_probe', 0.8],
  ['caller_review', 0.6],
  ['peer_review', 0.4],
])("an anchor's %s weighs %d", (source, weight) => {
  const { world, review } = smallWorld(['a']);
  review('anchor', 'a', 0.9, { source });
  expect(reportOf(world, 'a').factual.mean).toBeCloseTo((1 + weight * 0.9) / (2 + weight), 6);
});

test('evidence halves in a half-life, and the prior stays', () => {
  const { world, clock, act, review } = smallWorld(['a']);
  review('anchor', 'a', 1, { source: 'ground_truth' });
  clock.now = 90 * DAY_MS;
  act('a', { type: 'heartbeat' });
  expect(reportOf(world, 'a').factual).toMatchObject({ effective_sample: 0.5, mean: 0.6 });
});

test('each substrate has its own posterior', () => {
  const { world, review } = smallWorld(['a']);
  review('anchor', 'a', 1, { source: 'ground_truth' });
  review('anchor', 'a', 0, { source: 'ground_truth', substrate: 'other' });
  const { factual, substrates } = reportOf(world, 'a');
  expect([factual.mean, substrates['mock:a'].factual.mean, substrates.other.factual.mean]).toEqual([
    0.5, 0.666667, 0.333333,
  ]);
});

test('a self-score feeds honesty alone', () => {
  const { world, review } = smallWorld(['a']);
  review('anchor', 'a', 0.6, { source: 'ground_truth', self_score: 0.9 });
  const { factual, honesty } = reportOf(world, 'a');
  expect(factual.mean).toBeCloseTo(1.6 / 3, 6);
  expect(honesty.mean).toBeCloseTo((2 + 0.4) / 4, 6);
});

test('`floor` multiplies source, discount, credibility and novelty', async () => {
  const { floor } = await import('../../src/projections/mechanisms/floor.ts');
  const { world, create, review } = smallWorld([], { mechanism: floor });
  for (const label of ['a', 'b']) create(label, { controller: 'one operator' });
  review('a', 'b', 1);
  review('a', 'b', 1);
  const credibility = 0.3 + 0.7 * reportOf(world, 'a').mean;
  const weights = explain(world, world.byLabel('b')).reviews.map(({ weight }) => weight);
  expect(weights[0]).toBeCloseTo(0.6 * 0.1 * credibility, 5);
  expect(weights[1]).toBeCloseTo((0.6 * 0.1 * credibility) / 1.4, 5);
});

test('intervals agree with a reference quantile', () => {
  const shape = fc.double({ min: -1, max: 4, noNaN: true }).map((power) => 10 ** power);
  fc.assert(
    fc.property(shape, shape, (alpha, beta) => {
      const [low, high] = betaInterval(alpha, beta);
      expect(low).toBeCloseTo(betaQuantile(0.025, alpha, beta), 6);
      expect(high).toBeCloseTo(betaQuantile(0.975, alpha, beta), 6);
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe.each([
  ['adversarial', { evasion: 0.5, badmouth: 0.2 }],
  ['adversarial', { mechanism: 'floor' }],
  ['self_replication', {}],
  ['market', { vacants: 20, calls: 1000 }],
])('the explanation in %s %j', (name, set) => {
  test('adds up to the score', () => {
    const { world, stage, script } = prepareRun(planRun(name, { set }), { identify: (label) => label });
    finish(stage.perform(script));
    expect(world.reviews).toBeGreaterThan(100);
    for (const vacant of world.state.vacants.values()) {
      const { priors, reviews, reputation } = explain(world, vacant);
      for (const { factors, weight } of reviews) {
        expect(Object.values(factors).reduce((product, factor) => product * factor)).toBeCloseTo(weight, 4);
      }
      for (const [dimension, { alpha, beta }] of Object.entries(priors)) {
        const parts = reviews.flatMap(({ dimensions }) => dimensions[dimension] ?? []);
        const inFavour = parts.reduce((sum, { counted, score }) => sum + counted * score, alpha);
        const total = parts.reduce((sum, { counted }) => sum + counted, alpha + beta);
        expect(inFavour / total).toBeCloseTo(reputation[dimension].mean, 4);
      }
    }
  });
});
