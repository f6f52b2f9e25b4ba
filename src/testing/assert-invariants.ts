import fc from 'fast-check';
import type { Command } from '../engine/commands.ts';
import { commandSequences } from './arbitraries.ts';
import { describeSteps } from './describe-steps.ts';
import { type History, runHistory } from './history.ts';
import { INVARIANTS, type Invariant } from './invariants.ts';
import { type MachineOptions, machineParams } from './machine.ts';

export interface AssertOptions extends MachineOptions {
  /** By name. The ten built-in ones by default. */
  invariants?: Readonly<Record<string, Invariant>>;
  /** `commandSequences` by default. */
  commands?: fc.Arbitrary<Command[]>;
  /** These three are fast-check's. A failure prints the `seed` and `path` that replay it. */
  numRuns?: number;
  seed?: number;
  path?: string;
}

export interface Violation {
  invariant: string;
  message: string;
}

export class InvariantError extends Error {
  override readonly name = 'InvariantError';
  readonly invariant: string;
  /** The shrunk sequence, for `runHistory`. */
  readonly commands: Command[];
  readonly replay: { seed: number; path: string };

  constructor({ invariant, message }: Violation, history: History, replay: InvariantError['replay']) {
    super(
      `${invariant} is broken: ${message}.\n${describeSteps(history)}\n` +
        `To replay it, add these options: { seed: ${replay.seed}, path: '${replay.path}' }`,
    );
    this.invariant = invariant;
    this.commands = history.steps.map(({ command }) => command);
    this.replay = replay;
  }
}

/** The first invariant that the history breaks. */
export function findViolation(
  history: History,
  invariants: Readonly<Record<string, Invariant>> = INVARIANTS,
): Violation | undefined {
  for (const [invariant, check] of Object.entries(invariants)) {
    const message = check(history);
    if (message !== undefined) return { invariant, message };
  }
  return undefined;
}

/** Plays random commands on the machine, and throws an InvariantError with a shrunk sequence that breaks one. */
export function assertInvariants(options: AssertOptions = {}): void {
  const { invariants, params, commands = commandSequences({ params }), numRuns, seed, path } = options;
  // A misspelt parameter is the caller's mistake, and no counterexample.
  machineParams(params);
  let smallest: { history: History; violation: Violation } | undefined;
  function holds(sequence: Command[]): void {
    const history = runHistory(sequence, options);
    const violation = findViolation(history, invariants);
    if (violation === undefined) return;
    smallest = { history, violation };
    throw violation;
  }
  // fast-check lets an option that is `undefined` hide its global setting.
  const given = Object.entries({ numRuns, seed, path }).filter(([, value]) => value !== undefined);
  const run = fc.check(fc.property(commands, holds), Object.fromEntries(given));
  if (!run.failed) return;
  if (smallest === undefined || run.errorInstance !== smallest.violation) {
    // The machine or an invariant threw.
    throw new Error(fc.defaultReportMessage(run), { cause: run.errorInstance });
  }
  throw new InvariantError(smallest.violation, smallest.history, { seed: run.seed, path: run.counterexamplePath! });
}
