import type { VacantEvent, VacantId } from '../engine/events.ts';
import { compareText } from '../engine/maths.ts';
import { createStreams } from '../engine/simulator/random.ts';
import type { Script } from '../engine/simulator/script.ts';
import { finish, Stage } from '../engine/simulator/stage.ts';
import type { Vacant } from '../engine/state.ts';
import { World } from '../projections/world.ts';
import type { Plan } from './plan.ts';
import { acceptingModel, meterOnModel } from './real-model.ts';
import { metricsOf } from './result.ts';
import type { Cast, Meter, Metrics } from './scenario.ts';

export interface RunHooks {
  /** The id for a label. No result depends on it. */
  identify(label: string): VacantId;
  onEvent?(event: VacantEvent, author: Vacant): void;
}

/** A run that is set up and has not begun: `script` is for a driver such as `stage.perform` to play. */
export interface Run {
  world: World;
  stage: Stage;
  meter: Meter;
  anchors: VacantId[];
  duration_ms: number;
  script: Script;
  /** Before the script begins: scores the same events under another plan, which differs only in weighing. */
  follow(plan: Plan): Pick<Run, 'world' | 'meter'>;
}

export function prepareRun(plan: Plan, { identify, onEvent }: RunHooks): Run {
  const { scenario, seed, params } = plan;
  const streams = createStreams(seed);
  const cast = scenario.cast(params, streams);
  const anchors = cast.anchors.toSorted(compareText).map(identify);
  const model = params.real_model as string | undefined;

  function watch({ params, mechanism }: Plan, leader?: World): Pick<Run, 'world' | 'meter'> {
    const hear = (event: VacantEvent, author: Vacant): void => {
      meter.onEvent?.(event, author);
      if (leader === undefined) onEvent?.(event, author);
    };
    const world = new World({ params, anchors, mechanism, onEvent: hear }, leader);
    const fullMeter = scenario.meter(world, cast.truth, params);
    const meter = model === undefined ? fullMeter : meterOnModel(fullMeter, scenario);
    return { world, meter };
  }
  const { world, meter } = watch(plan);
  const stage = new Stage({
    rules: world.state.rules,
    streams,
    identify,
    execute:
      model === undefined
        ? (command) => world.execute(command)
        : (command) => world.execute(acceptingModel(command, model)),
  });

  function* script(): Script {
    foundCast(stage, cast);
    yield* scenario.play({ stage, world, params, truth: cast.truth, streams });
    stage.advanceTo(cast.duration_ms);
  }
  return {
    world,
    stage,
    meter,
    anchors,
    duration_ms: cast.duration_ms,
    script: script(),
    follow: (other) => watch(other, world),
  };
}

function foundCast(stage: Stage, { founders }: Cast<unknown>): void {
  for (const founder of founders.toSorted((a, b) => compareText(a.label, b.label))) {
    const { label, profile, controller, capability_text } = founder;
    const actor = stage.actor(label);
    actor.hosting = founder.hosting ?? null;
    stage.issue(actor, { type: 'create', label, profile, controller });
    if (capability_text !== undefined) stage.issue(actor, { type: 'publish', capability_text });
  }
}

/** A run's metrics and nothing else. Labels stand in for keys, so it is the quickest way through many runs. */
export function measure(plan: Plan): Metrics {
  const { world, stage, meter, script } = prepareRun(plan, { identify: (label) => label });
  finish(stage.perform(script));
  return metricsOf(world, meter);
}
