import type { Command } from '../engine/commands.ts';
import type { Decision } from '../engine/decide.ts';
import type { VacantEvent, VacantId } from '../engine/events.ts';
import { resolveParams, type Settings } from '../engine/params.ts';
import { RULE_PARAMS, type RuleParams } from '../engine/rule-params.ts';
import type { State } from '../engine/state.ts';
import { DIMENSIONS, type Dimension } from '../projections/reputation/dimensions.ts';
import { SCORING_PARAMS, type ScoringParams } from '../projections/scoring-params.ts';
import { World, type WorldOptions } from '../projections/world.ts';

export type MachineParams = RuleParams & ScoringParams;

export type Posteriors = Record<Dimension, { alpha: number; beta: number }>;

/** The system under test. Spread `builtInMachine` into an object of your own to replace a part of it. */
export interface Machine {
  readonly state: State;
  decide(command: Command): Decision;
  apply(event: VacantEvent): void;
  /** Pooled over substrates. */
  posteriors(id: VacantId): Posteriors;
}

export interface MachineOptions {
  /** Rule and scoring parameters, by name. */
  params?: Settings;
  /** Makes an empty machine. It is called many times, and the machines must share nothing. */
  machine?: (params: MachineParams) => Machine;
}

export function machineParams(settings: Settings = {}): MachineParams {
  return resolveParams({ ...RULE_PARAMS, ...SCORING_PARAMS }, settings);
}

/** The rules and projections that the simulator and live vacants run. */
export function builtInMachine(params: MachineParams, options: Omit<WorldOptions, 'params'> = {}): Machine {
  const world = new World({ ...options, params });
  return {
    state: world.state,
    decide: (command) => world.decide(command),
    apply: (event) => world.apply(event),
    posteriors(id) {
      const assessment = world.assess();
      const { posteriors } = assessment;
      const seats = assessment.seatsOf(world.state.vacants.get(id)!);
      const entries = DIMENSIONS.map((name, index) => [
        name,
        { alpha: posteriors.alpha(seats, index), beta: posteriors.beta(seats, index) },
      ]);
      return Object.fromEntries(entries) as Posteriors;
    },
  };
}
