import type { GraduationApproved, VacantGraduated, VacantId } from '../events.ts';
import { type Refusal, refuse } from '../refusal.ts';
import { counterpart, dealingsOf, type State, type Vacant } from '../state.ts';
import { DAY_MS } from '../time.ts';
import { checkAwake } from './lifecycle.ts';
import { noteTime, windowHolds } from './rate-window.ts';

/** Calls, reviews and vouches cross the edge of a closed child's tree in neither direction. */
export function checkReach(state: State, a: Vacant, b: Vacant): Refusal | undefined {
  if (!a.closed && !b.closed) return undefined;
  return checkEnclosure(state, a, b) ?? checkEnclosure(state, b, a);
}

function checkEnclosure(state: State, child: Vacant, other: Vacant): Refusal | undefined {
  if (!child.closed || child.foreign || isInTree(state, child.parents[0]!, other)) return undefined;
  return refuse('outside_tree', child.label);
}

export function isInTree(state: State, root: VacantId, member: Vacant): boolean {
  // Iterating a Set visits what is added on the way, and visits a merged ancestor once.
  const ancestry = new Set([member.id]);
  for (const id of ancestry) {
    if (id === root) return true;
    for (const parent of state.vacants.get(id)?.parents ?? []) ancestry.add(parent);
  }
  return false;
}

/** All that an approval needs apart from its signals. */
export function checkCandidate(state: State, parent: Vacant, childId: VacantId, at: number): Refusal | undefined {
  const child = counterpart(state, childId);
  if (child === undefined) return refuse('unknown_vacant', childId);
  if (!child.foreign && !(child.closed && child.parents[0] === parent.id))
    return refuse('not_closed_child', child.label);
  if (parent.closed) return refuse('closed_child', parent.label);
  if (windowHolds(parent.dealings?.graduationTimes, state.rules.graduations_per_day, DAY_MS, at)) {
    return refuse('graduation_limit', parent.label);
  }
  return checkAwake(parent);
}

export function checkApproval(state: State, parent: Vacant, event: GraduationApproved): Refusal | undefined {
  const limit = state.rules.graduation_signal_limit;
  const { timing_signal: timing, style_signal: style } = event;
  const distinct = timing >= 0 && timing < limit && style >= 0 && style < limit;
  return (
    checkCandidate(state, parent, event.child, event.at) ??
    (distinct
      ? undefined
      : refuse('too_like_parent', `timing ${timing} and style ${style}, against a limit of ${limit}`))
  );
}

export function applyApproval(state: State, parent: Vacant, event: GraduationApproved): void {
  const dealings = dealingsOf(parent);
  dealings.approvals.set(event.seq, event.child);
  noteTime(dealings.graduationTimes, state.rules.graduations_per_day, event.at);
}

export function checkGraduation(state: State, child: Vacant, { approval }: VacantGraduated): Refusal | undefined {
  if (!child.closed) return refuse('not_closed_child', child.label);
  const approved = state.vacants.get(approval.by)?.dealings?.approvals.get(approval.seq);
  if (approval.by !== child.parents[0] || approved !== child.id) return refuse('missing_approval', child.label);
  return checkAwake(child);
}

export function applyGraduation(state: State, child: Vacant, { approval }: VacantGraduated): void {
  child.closed = false;
  state.vacants.get(approval.by)?.dealings?.approvals.delete(approval.seq);
}
