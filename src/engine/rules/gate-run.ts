import type { GateEvent } from '../gate-events.ts';
import { type Refusal, refuse } from '../refusal.ts';
import { dealingsOf, type Vacant } from '../state.ts';
import { judge, reasonOf, sameJudgement } from './gate-verdict.ts';

type Step = GateEvent['type'];

/** A run has a key of its own, so a vacant opens at most one. */
const MAY_FOLLOW: Record<Step, readonly (Step | undefined)[]> = {
  'gate.opened': [undefined],
  'gate.attempted': ['gate.opened', 'gate.attempted'],
  'gate.failed': ['gate.opened', 'gate.attempted'],
  'gate.applied': ['gate.attempted'],
  'gate.decided': ['gate.attempted', 'gate.failed', 'gate.applied'],
  'gate.undone': ['gate.decided'],
};

export function checkGateStep(run: Vacant, event: GateEvent): Refusal | undefined {
  const events = run.dealings?.gateEvents ?? [];
  if (!MAY_FOLLOW[event.type].includes(events.at(-1)?.type)) return refuse('gate_out_of_order', run.label);
  const follows =
    event.type === 'gate.decided'
      ? sameJudgement(event, judge(events))
      : event.type !== 'gate.applied' || ['check_passed', 'not_checked'].includes(reasonOf(events));
  return follows ? undefined : refuse('false_verdict', run.label);
}

export function applyGateStep(run: Vacant, event: GateEvent): void {
  const dealings = dealingsOf(run);
  dealings.gateEvents ??= [];
  dealings.gateEvents.push(event);
}
