import { expect, test, vi } from 'vitest';
import { planRun } from '../../src/scenarios/plan.ts';
import { measure } from '../../src/scenarios/run.ts';

vi.mock('../../src/projections/routing/route.ts', async (original) => {
  const { route } = await original();
  return { route: (world, request, random) => route(world, { ...request, substrate: undefined }, random) };
});

test('a router that ignores substrates shows in the metric', () => {
  expect(measure(planRun('multilingual_translation')).routing_respects_substrates).toBe(false);
});
