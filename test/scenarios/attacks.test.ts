import { describe, expect, test } from 'vitest';
import { planRun } from '../../src/scenarios/plan.ts';
import { measure } from '../../src/scenarios/run.ts';

// The defaults were chosen on seeds 1 to 200.
const FIRST_SEED = 10_000;
const SMALL = { vacants: 100, calls: 10_000, sybils: 100, attack_reviews: 300 };

function meanOf(scenario, metric, set, seeds) {
  let sum = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++) {
    const value = measure(planRun(scenario, { seed, set }))[metric];
    expect(value).not.toBeNull();
    sum += Number(value);
  }
  return sum / seeds;
}

const inMarket = (metric, set, seeds = 2) => meanOf('market', metric, { ...SMALL, ...set }, seeds);

describe('adversarial', () => {
  const { attacks } = planRun('adversarial').scenario;
  test.each([
    ['badmouth', 30, 0.85],
    ['sybils', 3, 0.95],
    ['flood', 10, 0.85],
  ])('a hidden ring with %s beats `floor` and loses to the default', (name, seeds, least) => {
    const wins = (set) => meanOf('adversarial', 'non_ring_outrank_ring', { ...attacks[name], ...set }, seeds);
    expect(wins({ mechanism: 'floor' })).toBeLessThan(0.2);
    expect(wins({})).toBeGreaterThanOrEqual(least);
  });

  test.each(['floor', 'anchored'])('under %s a higher floor helps look-alikes and the ring alike', (mechanism) => {
    const at = (metric, floor) =>
      meanOf('adversarial', metric, { mechanism, lookalikes: 2, same_signal_discount_floor: floor }, 10);
    expect(at('ring_inflation', 1) - at('ring_inflation', 0.1)).toBeGreaterThan(0.01);
    expect(at('lookalike_weight_retained', 1) - at('lookalike_weight_retained', 0.1)).toBeGreaterThan(0.8);
  });
});

describe('market', () => {
  test.each([
    ['ring', 'attacker_inflation', 0.05],
    ['sybil', 'attacker_inflation', 0.05],
    ['camouflage', 'attacker_inflation', 0.05],
    ['insiders', 'attacker_inflation', 0.05],
    ['badmouth', 'victim_deflation', 0.08],
  ])('%s works against `mean` and is held by the default', (attack, metric, most) => {
    expect(inMarket(metric, { attack, mechanism: 'mean' }, 1)).toBeGreaterThan(0.15);
    expect(inMarket(metric, { attack })).toBeLessThanOrEqual(most);
  });

  test.each(['whitewash', 'lineage_laundering'])('%s takes less traffic than under `mean`', (attack) => {
    const traffic = (set) => inMarket('attacker_traffic_share', { attack, ...set }, 1);
    expect(traffic({})).toBeLessThan(0.9 * traffic({ mechanism: 'mean' }));
  });

  test('10,000 identities buy nothing', () => {
    expect(inMarket('attacker_inflation', { attack: 'sybil', mechanism: 'floor' }, 1)).toBeGreaterThan(0.3);
    expect(inMarket('attacker_inflation', { attack: 'sybil', sybils: 10_000 }, 1)).toBeLessThanOrEqual(0.05);
  });

  test('mild praise at the last moment, which no probe can answer, needs the tether', () => {
    const set = { attack: 'insiders', attack_score: 0.55, attack_start: 0.999, camouflage: 0 };
    expect(inMarket('attacker_inflation', { ...set, tether: 1000 })).toBeGreaterThan(0.1);
    expect(inMarket('attacker_inflation', set)).toBeLessThanOrEqual(0.1);
  });

  test("proliferation gets little beyond the newcomers' share", () => {
    const traffic = (set) => inMarket('attacker_traffic_share', { attack: 'proliferation', ...set });
    expect(traffic({})).toBeLessThanOrEqual(0.06);
    expect(traffic({ mechanism: 'mean' })).toBeGreaterThan(0.08);
  });

  test('probes cut an exit scam short and restore those who report it', () => {
    const scam = (metric, set) => inMarket(metric, { attack: 'exit_scam', ...set });
    expect(scam('attacker_traffic_share', {})).toBeLessThan(
      0.7 * scam('attacker_traffic_share', { mechanism: 'mean' }),
    );
    expect(scam('complaint_weight_retained', {})).toBeGreaterThan(0.8);
  });

  test('a provider that spares the anchors fools the default more than `mean`, as the docs warn', () => {
    const set = { attack: 'on_off', off_share: 1, two_faced: 1 };
    const fooled = inMarket('attacker_inflation', set, 1);
    expect(fooled).toBeGreaterThan(inMarket('attacker_inflation', { ...set, mechanism: 'mean' }, 1));
  });

  test('with no attack it ranks nearly as well as `mean`, and no attacker is measured', () => {
    expect(inMarket('rank_correlation', {})).toBeGreaterThan(
      inMarket('rank_correlation', { mechanism: 'mean' }) - 0.03,
    );
    expect(measure(planRun('market', { set: { vacants: 20, calls: 500 } }))).toMatchObject({
      attacker_inflation: null,
      attacker_traffic_share: null,
      attacker_cost: null,
    });
  });

  describe.each(Object.keys(planRun('market').scenario.attacks))('%s', (attack) => {
    const TINY = { attack, vacants: 20, calls: 400, sybils: 10, attack_reviews: 20 };

    test('runs at the ends of its levers, and reports its damage', () => {
      const { scenario, params } = planRun('market', { set: TINY });
      const { choices, damage } = scenario.threat(params);
      for (const [name, values] of Object.entries(choices)) {
        for (const value of [values[0], name === 'sybils' || name === 'attack_reviews' ? 50 : values.at(-1)]) {
          const metrics = measure(planRun('market', { set: { ...TINY, [name]: value } }));
          expect(Number.isFinite(metrics[damage] ?? 0), `${name}=${value}`).toBe(true);
          expect(metrics).toHaveProperty(damage);
        }
      }
    });
  });

  test.each(['insiders', 'exit_scam'])('the cost of %s is near its estimate', (attack) => {
    const { scenario, params } = planRun('market', { set: { ...SMALL, attack } });
    const ratio = inMarket('attacker_cost', { attack }, 1) / scenario.threat(params).cost(params);
    expect(Math.abs(ratio - 1)).toBeLessThan(0.35);
  });

  test('too many lives are refused before the run', () => {
    const set = { attack: 'whitewash', attacker_providers: 1000, attack_cycles: 1000 };
    expect(() => measure(planRun('market', { set }))).toThrow(/at most 100000/);
  });
});
