import type { Command } from '../engine/commands.ts';
import type { Decision } from '../engine/decide.ts';
import type { VacantEvent } from '../engine/events.ts';
import { isRefusal, type Refusal } from '../engine/refusal.ts';
import { builtInMachine, type Machine, type MachineOptions, type MachineParams, machineParams } from './machine.ts';

export interface Step {
  command: Command;
  /** Empty after a refusal. */
  events: VacantEvent[];
  refusal: Refusal | null;
}

/** A command, several actions, or a function that picks them from what has happened so far. */
export type Action = Command | readonly Action[] | ((history: History) => Action);

/** A machine, with all that it was asked and all that it answered. */
export class History {
  readonly params: MachineParams;
  readonly machine: Machine;
  readonly steps: Step[] = [];
  readonly events: VacantEvent[] = [];
  /** The time that players give their commands. */
  now = 0;
  readonly #makeMachine: (params: MachineParams) => Machine;

  constructor({ params, machine = builtInMachine }: MachineOptions = {}) {
    this.params = machineParams(params);
    this.#makeMachine = machine;
    this.machine = this.emptyMachine();
  }

  emptyMachine(): Machine {
    return this.#makeMachine(this.params);
  }

  /** Returns the steps that the action added. */
  play(action: Action): Step[] {
    if (typeof action === 'function') return this.play(action(this));
    if (!('type' in action)) return action.flatMap((part) => this.play(part));
    const decision = execute(this.machine, action);
    const step: Step = isRefusal(decision)
      ? { command: action, events: [], refusal: decision }
      : { command: action, events: decision, refusal: null };
    this.steps.push(step);
    this.events.push(...step.events);
    if (step.refusal === null) this.now = Math.max(this.now, action.at);
    return [step];
  }
}

export function execute(machine: Machine, command: Command): Decision {
  const decision = machine.decide(command);
  if (!isRefusal(decision)) for (const event of decision) machine.apply(event);
  return decision;
}

/** Plays the actions on an empty machine. Refusals are part of the history, not errors. */
export function runHistory(actions: Action, options?: MachineOptions): History {
  const history = new History(options);
  history.play(actions);
  return history;
}
