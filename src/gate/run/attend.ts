import { reasonOf, workRefusal } from '../../engine/rules/gate-verdict.ts';
import { makeAttempt, type Rig } from './attempt.ts';
import { readDetails } from './details.ts';
import { explainRefusal } from './explain-reason.ts';
import type { NextStep, Undelivered } from './gate-options.ts';
import type { RunLog } from './run-log.ts';

/** Makes attempts on one copy for as long as the user goes back in. Gives their last answer, if they were asked. */
export async function attendAttempts(
  rig: Rig,
  log: RunLog,
  attend: (work: Undelivered) => Promise<NextStep>,
): Promise<NextStep | undefined> {
  for (let number = 1; ; number++) {
    const attempt = await makeAttempt(rig, number, undefined);
    await log.add({ type: 'gate.attempted', ...attempt });
    rig.options.signal?.throwIfAborted();
    if (attempt.files_changed === 0) return undefined;
    const unchecked = reasonOf(log.events) === 'not_checked';
    if (!unchecked && (workRefusal(attempt) === undefined || attempt.budget_exhausted !== null)) return undefined;
    const details = readDetails(rig.run, log.events);
    const step = await attend({ details, refusal: unchecked ? null : explainRefusal(attempt) });
    if (step !== 'back') return step;
  }
}
