import { expect, test } from 'vitest';
import { sweep } from '../../src/lab/sweep/sweep.ts';
import { MECHANISMS } from '../../src/projections/mechanisms/built-in.ts';
import { SCORING_PARAMS, WEIGHING_NAMES } from '../../src/projections/scoring-params.ts';
import { findScenario, SCENARIOS } from '../../src/scenarios/built-in.ts';
import { planRun } from '../../src/scenarios/plan.ts';
import { measure } from '../../src/scenarios/run.ts';
import type { Scenario } from '../../src/scenarios/scenario.ts';
import { playKey, sharedPlay } from '../../src/scenarios/shared-play.ts';

const CELLS = [
  ...MECHANISMS.map(({ name }) => ({ mechanism: name })),
  ...Object.entries(SCORING_PARAMS)
    .filter(([name]) => WEIGHING_NAMES.has(name))
    .flatMap(([name, { min, max }]) => [{ [name]: min }, { [name]: max }]),
];

test.each(SCENARIOS.filter(({ blind }) => blind))('$name gives the same numbers shared and apart', (scenario) => {
  const base = scenario.name === 'adversarial' ? { evasion: 0.5, sybils: 5, badmouth: 0.3, reviews: 80 } : { calls: 6 };
  const plans = CELLS.map((cell) => planRun(scenario, { set: { ...base, ...cell } as never }));
  const shared = sharedPlay(plans)(3);
  expect(shared).toEqual(plans.map((plan) => measure({ ...plan, seed: 3 })));
  expect(new Set(shared.map((metrics) => JSON.stringify(metrics))).size).toBeGreaterThan(10);
});

test('only weighing is shared, and only in a blind scenario', () => {
  const shares = (name: string, set: Record<string, number>) =>
    playKey(planRun(name, { set })) === playKey(planRun(name));
  expect(shares('adversarial', { same_signal_discount_floor: 1 })).toBe(true);
  expect(shares('adversarial', { evasion: 1 })).toBe(false);
  expect(shares('adversarial', { timing_min_beats: 5 })).toBe(false);
  expect(shares('adversarial', { heartbeat_seconds: 30 })).toBe(false);
  expect(shares('market', { same_signal_discount_floor: 1 })).toBe(false);
});

const adversarial = findScenario('adversarial');
const routes: Scenario = { ...findScenario('multilingual_translation'), blind: true };
const readsWeighing: Scenario = {
  ...adversarial,
  cast: (params, streams) => adversarial.cast({ ...params, evasion: params.ucb_deviations / 10 } as never, streams),
};

test.each([routes, readsWeighing])('$name, wrongly called blind, is played cell by cell', async (scenario) => {
  const plans = [0, 10].map((ucb_deviations) => planRun(scenario, { set: { ucb_deviations } }));
  expect(() => sharedPlay(plans)(1)).toThrow('says that it is blind');
  const grid = { vary: { ucb_deviations: [0, 10] }, seeds: 2 };
  const apart = await sweep({ ...grid, scenario: { ...scenario, blind: false } });
  expect((await sweep({ ...grid, scenario })).result.cells).toEqual(apart.result.cells);
});

test('a sweep plays each seed once, also for more cells than one play takes', async () => {
  let plays = 0;
  const play: Scenario['play'] = (scene) => {
    plays++;
    return adversarial.play(scene);
  };
  const grid = { vary: { same_signal_discount_floor: '0:1:0.05' }, seeds: 3 };
  const shared = await sweep({ ...grid, scenario: { ...adversarial, play } });
  expect(plays).toBe(2 * 3);
  const apart = await sweep({ ...grid, scenario: { ...adversarial, blind: false } });
  expect([...shared.rows()]).toEqual([...apart.rows()]);
});
