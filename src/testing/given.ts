import assert from 'node:assert/strict';
import type { VacantEvent } from '../engine/events.ts';
import { describeSteps } from './describe-steps.ts';
import { type Action, History, type Step } from './history.ts';
import type { MachineOptions } from './machine.ts';

/** An event's type, or some of its fields. */
export type ExpectedEvent = VacantEvent['type'] | Partial<VacantEvent>;

/** Each check throws an AssertionError, which any test runner reports, or returns the history for further checks. */
export interface Outcome {
  /** Nothing was refused, and exactly these events were written. */
  thenEvents(...expected: ExpectedEvent[]): History;
  thenAccepted(): History;
  /** The last command was refused under this name, and any before it were accepted. */
  thenRefused(name: string): History;
}

/** Every `when` starts from an empty machine, so one `given` can serve many tests. */
export function given(past: Action, options?: MachineOptions): { when(action: Action): Outcome } {
  return {
    when(action: Action): Outcome {
      const history = new History(options);
      assertAccepted(history, history.play(past), 'A given command');
      return outcomeOf(history, history.play(action));
    },
  };
}

function assertAccepted(history: History, steps: Step[], subject = 'A command'): void {
  const refused = steps.find(({ refusal }) => refusal !== null);
  if (refused === undefined) return;
  assert.fail(`${subject} was refused. ${refused.refusal!.message}.\n${describeSteps(history, [refused])}`);
}

function outcomeOf(history: History, steps: Step[]): Outcome {
  return {
    thenAccepted(): History {
      assertAccepted(history, steps);
      return history;
    },
    thenEvents(...expected: ExpectedEvent[]): History {
      assertAccepted(history, steps);
      const written = steps.flatMap(({ events }) => events);
      assert.deepEqual(
        written.map((event, index) => partLike(expected[index], event)),
        expected,
      );
      return history;
    },
    thenRefused(name: string): History {
      assertAccepted(history, steps.slice(0, -1));
      if (steps.at(-1)?.refusal?.refused === name) return history;
      assert.fail(`Expected the refusal ${name}.\n${describeSteps(history, steps.slice(-1))}`);
    },
  };
}

function partLike(expected: ExpectedEvent | undefined, event: VacantEvent): unknown {
  if (typeof expected !== 'object') return event.type;
  return Object.fromEntries(Object.keys(expected).map((name) => [name, event[name as keyof VacantEvent]]));
}
