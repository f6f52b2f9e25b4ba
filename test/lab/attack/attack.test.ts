import { expect, test } from 'vitest';
import { attack } from '../../../src/lab/attack/attack.ts';
import { compare } from '../../../src/lab/attack/compare.ts';
import { sweep } from '../../../src/lab/sweep/sweep.ts';
import { toyScenario } from '../toy-scenario.ts';

const levels = Array.from({ length: 11 }, (_, level) => level);
const threat = () => ({
  damage: 'harm',
  choices: { x: levels, y: levels, z: levels },
  cost: ({ y, z }) => y + z,
  unit: 'coins',
  budget: 10,
});
const attacks = { loud: { x: 10, y: 2 }, dear: { x: 3, y: 10, z: 10 } };

/** Loud praise is caught, so the best of 1,331 plays is mild praise with the budget split: 3 · 5 · 7 at 3, 4, 6. */
const scenario = toyScenario(
  ({ x, y, z, luck }) => ({ harm: (x <= 3 ? x : 0.5) * (y + 1) * (Math.min(z, 6) + 1) + (z >= 6 ? 5 : 0) + luck }),
  { threat, attacks },
);

test('the search finds the best play within the budget, and measures it on seeds of its own', async () => {
  const { best, fixed, gain, search, confirmation } = await attack({ scenario, plays: 120, seeds: 1, confirm: 5 });
  expect(best).toMatchObject({ params: { x: 3, y: 4, z: 6 }, cost: 10 });
  expect(new Set(search.plays.map(({ params }) => JSON.stringify(params))).size).toBe(120);
  expect(Math.max(...search.plays.map(({ cost }) => cost))).toBe(10);
  expect(fixed.params).toEqual({ x: 10, y: 2, z: 0 });
  expect(gain.mean).toBeCloseTo(110 - 1.5);
  expect(confirmation).toEqual({ first_seed: 5, seeds: 5 });
  expect(best.damage).toEqual((await sweep({ scenario, set: best.params, seeds: '5:9' })).result.cells[0].metrics.harm);
});

test('luck in the search does not reach the reported damage', async () => {
  const harmless = toyScenario(({ noise }) => ({ harm: noise }), { threat });
  const { best, search } = await attack({ scenario: harmless, seeds: 1, confirm: 200 });
  expect(search.plays[0].damage.mean).toBeGreaterThan(1.5);
  expect(Math.abs(best.damage.mean)).toBeLessThan(0.25);
});

test('what is set stays fixed, and listed values are a bound', async () => {
  const { best, search } = await attack({
    scenario,
    set: { Z: 1 },
    vary: { x: '2,1' },
    budget: 4,
    seeds: 1,
    confirm: 2,
  });
  expect(best.params).toEqual({ x: 2, y: 3 });
  expect(search.plays).toHaveLength(8);
});

test.each([
  [{ set: { z: 20 } }, 'cheapest found costs 20'],
  [{ set: { x: 1, y: 1, z: 1 } }, 'Leave one free'],
  [{ maximize: 'graduation_rate', plays: 3 }, 'No play measured'],
  [{ scenario: 'law_firm' }, 'declares no attacker'],
])('%j is refused', async (options, message) => {
  await expect(attack({ scenario, ...options })).rejects.toThrow(message);
});

test('compare has a cell for each mechanism and attack, equal to a sweep of it alone', async () => {
  const options = { scenario: 'adversarial', seeds: 4, workers: 1 };
  const { result } = await compare({ ...options, between: 'anchored,mean', attacks: 'blatant,Badmouth' });
  expect(result.cells.map(({ attack, mechanism }) => `${attack} ${mechanism}`)).toEqual([
    'blatant anchored',
    'blatant mean',
    'badmouth anchored',
    'badmouth mean',
  ]);
  const alone = await sweep({ ...options, set: { ...result.attacks[1].params, mechanism: 'mean' } });
  const [, , anchored, mean] = result.cells;
  expect(mean.value).toEqual(alone.result.cells[0].metrics.ring_inflation);
  expect(mean.difference.mean).toBeCloseTo(mean.value.mean - anchored.value.mean, 6);
  await expect(compare({ ...options, set: { evasion: 0.5 } })).rejects.toThrow('sets evasion itself');
});

test('a market without an attacker is judged by its ranking', async () => {
  const set = { vacants: 50, calls: 2000 };
  const { result } = await compare({
    scenario: 'market',
    set,
    between: 'mean',
    attacks: 'none,ring',
    seeds: 1,
    workers: 1,
  });
  expect(result.attacks).toMatchObject([
    { metric: 'rank_correlation', is_damage: false },
    { metric: 'attacker_inflation', is_damage: true },
  ]);
});
