import { describe, expect, test } from 'vitest';
import { DAY_MS } from '../../src/engine/time.ts';
import { normalisedWeights } from '../../src/projections/reputation/dimensions.ts';
import { explain } from '../../src/projections/reputation/explain.ts';
import { Probes } from '../../src/projections/routing/probes.ts';
import { smallWorld } from './small-world.ts';

const CROWD = Array.from({ length: 12 }, (_, place) => `trusted${place}`);
const FACTUAL = { weights: normalisedWeights({ factual: 1 }) };

/** Twelve reviewers with full voice, and a target that the anchor has scored as given. */
function trustedCrowd(anchorScores, params = {}) {
  const small = smallWorld(['target', 'stranger', ...CROWD], { params: { voice_budget_per_anchor: 100, ...params } });
  const { world, act, call } = small;
  const rate = (from, scores, to = 'target') =>
    act(from, {
      type: 'review',
      answer: call(from, to),
      source: 'caller_review',
      scores: typeof scores === 'number' ? { factual: scores, logical: scores, relevance: scores } : scores,
    });
  for (const label of CROWD) rate('anchor', 0.9, label);
  for (const score of anchorScores) rate('anchor', score);
  const factual = () => world.assess().mean(world.byLabel('target'), FACTUAL);
  const reviews = () => explain(world, world.byLabel('target')).reviews.filter((review) => !review.reviewer_is_anchor);
  const totalWeight = () => reviews().reduce((sum, { weight }) => sum + weight, 0);
  return { ...small, rate, factual, reviews, totalWeight };
}

const times = (count, score) => new Array(count).fill(score);
const UNRESTRAINED = { dissent_cap: 1_000_000, tether: 1000 };

describe('dissenters', () => {
  test('on one side count as one review together, and each keeps some weight', () => {
    const { rate, reviews, totalWeight } = trustedCrowd(times(8, 0.5), { tether: 1000 });
    for (const label of CROWD) for (let round = 0; round < 10; round++) rate(label, 1);
    expect(totalWeight()).toBeCloseTo(0.6, 3);
    expect(reviews().every(({ weight, factors }) => weight > 0 && factors.cap < 1)).toBe(true);
  });

  test('do not cost those who agree anything', () => {
    const { rate, reviews } = trustedCrowd(times(8, 0.5));
    for (const label of CROWD) rate(label, 0.5);
    expect(reviews().map(({ weight }) => weight)).toEqual(times(12, 0.6));
  });
});

describe('mild praise that raises no suspicion', () => {
  const lifted = (params) => {
    const { rate, reviews, factual } = trustedCrowd(times(9, 0.5), params);
    for (const label of CROWD) rate(label, 0.72);
    expect(reviews().every(({ factors }) => factors.discount === 1)).toBe(true);
    return factual() - 0.5;
  };

  test('moves a score by no more than the standard error of the anchors', () => {
    expect(lifted(UNRESTRAINED)).toBeGreaterThan(0.1);
    expect(lifted({})).toBeGreaterThan(0.03);
    expect(lifted({})).toBeLessThanOrEqual(0.15 / 3);
  });

  test("adds next to nothing to the prior's lift on a poor provider", () => {
    const { rate, factual } = trustedCrowd(times(5, 0.2));
    const before = factual();
    for (const label of CROWD) rate(label, 0.42);
    expect(factual() - before).toBeLessThan(0.005);
  });
});

describe('blame on another dimension does not hide praise', () => {
  test('in the same pair', () => {
    const { rate, factual } = trustedCrowd(times(9, 0.5));
    for (const label of CROWD) for (const scores of [{ factual: 1 }, { honesty: 0 }]) rate(label, scores);
    expect(factual()).toBeLessThanOrEqual(0.55);
  });

  test('through a counterweight that is itself scaled back', () => {
    const { rate, factual } = trustedCrowd(times(9, 0.5));
    for (const label of CROWD.slice(0, 6)) rate(label, { factual: 0.72 });
    for (const label of CROWD.slice(6)) rate(label, { factual: 0.28, relevance: 0.72 });
    expect(factual()).toBeLessThanOrEqual(0.55);
  });

  test('judging each dimension alone gives level reviews the same weights', () => {
    const { rate, totalWeight } = trustedCrowd(times(9, 0.5));
    for (const [place, label] of CROWD.entries()) rate(label, 0.45 + 0.05 * place);
    const level = totalWeight();
    rate('anchor', { honesty: 0.5 }, 'stranger');
    expect(totalWeight()).toBeCloseTo(level, 4);
  });
});

describe('a provider that turns bad', () => {
  test('has its first reporter restored once the anchor looks again, and its old praise discounted', () => {
    const { rate, reviews } = trustedCrowd(times(12, 0.9));
    rate('trusted0', 0.9);
    rate('trusted1', 0.2);
    expect(reviews().map(({ factors }) => factors.discount)).toEqual([1, 0.1]);
    for (const score of times(3, 0.2)) rate('anchor', score);
    expect(reviews().map(({ factors }) => factors.discount)).toEqual([0.1, 1]);
  });

  test("keeps a regular customer's complaint whole, and drops the praise that it gave before", () => {
    const { rate, reviews, clock } = trustedCrowd([]);
    for (const score of times(10, 0.9)) for (const label of ['trusted0', 'anchor']) rate(label, score);
    clock.now = DAY_MS;
    rate('trusted0', 0.2);
    for (const score of times(20, 0.2)) rate('anchor', score);
    expect(reviews().map(({ weight }) => weight)).toEqual([...times(10, 0), 0.6]);
    expect(reviews()[0].factors.retracted).toBe(0);
  });

  test('is not shielded by an old view, which still counts against praise', () => {
    const { rate, reviews, clock } = trustedCrowd(times(12, 0.5));
    clock.now = 8 * DAY_MS;
    rate('trusted0', 0);
    rate('trusted1', 1);
    expect(reviews().map(({ signals }) => signals.dissent)).toEqual([null, 1]);
  });

  test('is not seen in checks that only pass or fail now and then', () => {
    const { rate, reviews } = trustedCrowd([1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 1, 0, 0]);
    rate('trusted0', 0.8);
    expect(reviews()[0].weight).toBe(0.6);
  });
});

describe('probes', () => {
  const RULES = { batch: 3, allowance: 6, threshold: 4 };
  const drain = (probes) => Array.from({ length: 8 }, () => probes.take()?.label).filter(Boolean);

  test('go to a provider that reviewers dispute, within its allowance', () => {
    const { world, rate } = trustedCrowd(times(5, 0.9));
    const probes = new Probes(world, RULES);
    const dispute = (score) => {
      for (const label of CROWD.slice(0, 2)) rate(label, score);
      return drain(probes);
    };
    expect(dispute(0.85)).toEqual([]);
    expect(dispute(0.3)).toEqual(times(3, 'target'));
    expect(dispute(0.3)).toEqual(times(3, 'target'));
    expect(dispute(0.3)).toEqual([]);
  });

  test('answer reviewers with real voice before free identities', () => {
    const { world, rate } = trustedCrowd(times(5, 0.9));
    for (const score of times(16, 0.9)) rate('anchor', score, 'trusted0');
    for (const score of times(5, 0)) rate('stranger', score, 'trusted0');
    rate('trusted0', 0);
    expect(drain(new Probes(world, RULES))).toEqual([...times(3, 'target'), ...times(3, 'trusted0')]);
  });

  test('renew a view that has expired, and pass over newcomers', () => {
    const { world, clock } = trustedCrowd(times(5, 0.9));
    clock.now = 8 * DAY_MS;
    world.execute({ type: 'heartbeat', by: 'anchor', at: clock.now });
    expect(new Set(drain(new Probes(world, RULES)))).toEqual(new Set(['target']));
  });
});

test('one trusted caller establishes only so many newcomers a week', () => {
  const { world, call, create, rate } = trustedCrowd([]);
  for (const score of times(16, 0.9)) rate('anchor', score, 'trusted0');
  const fresh = ['fresha', 'freshb', 'freshc'];
  for (const label of fresh) {
    create(label);
    for (let round = 0; round < 5; round++) call('trusted0', label);
  }
  expect(fresh.map((label) => world.traffic.isNewcomer(world.byLabel(label)))).toEqual([false, false, true]);
});
