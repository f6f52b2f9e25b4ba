import type { ParamValue } from '../engine/events.ts';
import { finish } from '../engine/simulator/stage.ts';
import { VacantError } from '../log/vacant-error.ts';
import { WEIGHING_NAMES } from '../projections/scoring-params.ts';
import type { Plan } from './plan.ts';
import { metricsOf } from './result.ts';
import { prepareRun } from './run.ts';
import type { Metrics, Scenario } from './scenario.ts';

/** Plans of one scenario with equal keys give the same events from a seed. */
export function playKey(plan: Plan): string {
  return JSON.stringify(plan.scenario.blind ? shaping(plan) : plan.params);
}

function shaping({ params }: Plan): [string, ParamValue][] {
  return Object.entries(params).filter(([name]) => !WEIGHING_NAMES.has(name) && name !== 'mechanism_sha256');
}

/** Gives what `measure` would for each of these plans, which have one `playKey`, from a single play of a seed. */
export function sharedPlay(plans: readonly Plan[]): (seed: number) => Metrics[] {
  const [first, ...others] = plans as [Plan, ...Plan[]];
  if (new Set(plans.map(playKey)).size > 1) throw new Error('These plans differ in more than weighing.');
  const scenario = blindfolded(first);
  return (seed) => {
    const run = prepareRun({ ...first, scenario, seed }, { identify: (label) => label });
    const readers = [run, ...others.map(run.follow)];
    finish(run.stage.perform(run.script));
    return readers.map(({ world, meter }) => metricsOf(world, meter));
  };
}

/** The scenario is not taken at its word: its cast and script are handed nothing that differs between the plans. */
function blindfolded(plan: Plan): Scenario {
  const { scenario } = plan;
  function refuse(what: string): never {
    throw new VacantError('not_blind', `${scenario.name} says that it is blind, but reads ${what}.`);
  }
  const hidden = Object.fromEntries(shaping(plan)) as Plan['params'];
  for (const name of WEIGHING_NAMES) Object.defineProperty(hidden, name, { get: () => refuse(name) });
  Object.freeze(hidden);
  return {
    ...scenario,
    cast: (_, streams) => scenario.cast(hidden, streams),
    play: ({ stage, truth, streams }) =>
      scenario.play({
        stage,
        truth,
        streams,
        params: hidden,
        get world() {
          return refuse('the world');
        },
      }),
  };
}
