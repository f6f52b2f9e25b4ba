import { integerParam, numberParam } from '../../src/engine/params.ts';
import { defineScenario } from '../../src/scenarios/scenario.ts';

/** Nothing happens in it. Its metrics are a formula of the parameters, the seed's `luck` and a draw for each cell. */
export function toyScenario(formula, extras = {}) {
  return defineScenario({
    name: 'toy',
    summary: '',
    seed: 1,
    params: { x: numberParam(0, [0, 100], ''), y: integerParam(0, [0, 100], ''), z: integerParam(0, [0, 100], '') },
    cast: ({ x, y, z }, streams) => ({
      founders: [],
      anchors: [],
      duration_ms: 1,
      truth: { luck: streams('luck').normal(), noise: streams(`noise ${x} ${y} ${z}`).normal() },
    }),
    *play() {},
    meter: (_world, truth, params) => ({ read: () => formula({ ...params, ...truth }) }),
    ...extras,
  });
}
