import type { ParamValue, Profile, SignMode, VacantEvent } from '../engine/events.ts';
import type { ParamTable, Settings, ValuesOf } from '../engine/params.ts';
import type { RuleParams } from '../engine/rule-params.ts';
import type { Hosting } from '../engine/simulator/actor.ts';
import type { Streams } from '../engine/simulator/random.ts';
import type { Script } from '../engine/simulator/script.ts';
import type { Stage } from '../engine/simulator/stage.ts';
import type { Vacant } from '../engine/state.ts';
import type { PairTest } from '../projections/metrics.ts';
import type { ScoringParams } from '../projections/scoring-params.ts';
import type { World } from '../projections/world.ts';

/** A vacant that exists when the run begins. */
export interface Founder {
  label: string;
  profile: Profile;
  /** With this it publishes a halo and is ACTIVE; without, it stays LOCAL. */
  capability_text?: string;
  controller?: string;
  hosting?: Hosting;
}

export interface Cast<Truth> {
  /** Born in order of label, so the order of this list does not matter. */
  founders: Founder[];
  /** Labels of the founders whose experience the reader trusts. */
  anchors: string[];
  /** The simulated length of the run. */
  duration_ms: number;
  /** What really is the case. Only the scenario sees it: projections get the log alone. */
  truth: Truth;
}

/** A scenario's own parameters, with those of the rules and of scoring. */
export type RunParams<Table extends ParamTable> = ValuesOf<Table> & RuleParams & ScoringParams;

export interface Scene<Table extends ParamTable, Truth> {
  stage: Stage;
  /** For reading, as in routing a call. A script changes it only through the stage. */
  world: World;
  params: RunParams<Table>;
  truth: Truth;
  streams: Streams;
}

export type MetricValue = number | boolean | string | null | readonly MetricValue[] | object;
export type Metrics = Record<string, MetricValue>;

/** Measures a run from its events, the same way while it is played and when it is replayed. */
export interface Meter {
  onEvent?(event: VacantEvent, author: Vacant): void;
  /** May be asked at any point of the log, so anything not yet measurable is `null`. */
  read(): Metrics;
  /** Which pairs truly share a controller, for the detection rate. */
  sharesController?: PairTest;
}

/** What an attacker may do in a scenario, for `vacant attack` and `vacant compare`. */
export interface Threat<Table extends ParamTable = ParamTable> {
  /** The metric that the attacker wants as high as it can get. */
  damage: string;
  /** The parameters that the attacker sets, each with the values worth trying. Numbers are in rising order. */
  choices: Readonly<Record<string, readonly ParamValue[]>>;
  /** What a play costs, given all of its parameters. */
  cost(params: RunParams<Table>): number;
  /** What cost is counted in. */
  unit: string;
  /** The most that a play may cost, unless the user says otherwise. */
  budget: number;
}

export interface Scenario<Table extends ParamTable = ParamTable, Truth = unknown> {
  name: string;
  summary: string;
  /** The default seed. */
  seed: number;
  /** `each` if left out. */
  sign?: SignMode;
  params: Table;
  /** Other defaults for parameters of the rules or of scoring. */
  defaults?: Settings;
  /** Those of its metrics that still mean something when a real model answers. Without this it takes no such model. */
  real_model_metrics?: readonly string[];
  /**
   * Says that `play` never looks at `world`, that neither it nor `cast` reads a parameter of weighing, and that `meter`
   * leaves the truth as it is. A sweep then plays a seed once for all cells that differ only in weighing.
   */
  blind?: boolean;
  /** A replay calls this again to recover the truth, so it may depend on nothing else. */
  cast(params: RunParams<Table>, streams: Streams): Cast<Truth>;
  /** Issues commands. It never writes a result. */
  play(scene: Scene<Table, Truth>): Script;
  meter(world: World, truth: Truth, params: RunParams<Table>): Meter;
  /** The attacker's options under these parameters. Without it the scenario cannot be attacked. */
  threat?(params: RunParams<Table>): Threat<Table>;
  /** Fixed attacks by name, each as the settings that make it: the columns of `vacant compare`. */
  attacks?: Readonly<Record<string, Settings>>;
  /** The digest of the user's file that it came from. The loader sets it. */
  source_sha256?: string;
}

/** Gives a scenario's three functions their types, and hands it back in the form that the runner takes. */
export function defineScenario<Table extends ParamTable, Truth>(scenario: Scenario<Table, Truth>): Scenario {
  return scenario as unknown as Scenario;
}
