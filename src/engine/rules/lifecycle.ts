import type { HaloPublished, HaloWithdrawn, Heartbeat, VacantRevived } from '../events.ts';
import { type Refusal, refuse } from '../refusal.ts';
import type { RuleParams } from '../rule-params.ts';
import { dealingsOf, type Vacant } from '../state.ts';
import { DAY_MS, HOUR_MS } from '../time.ts';
import { isSubset } from './names.ts';
import { noteTime, windowHolds } from './rate-window.ts';

export type Status = 'LOCAL' | 'ACTIVE' | 'HIBERNATING' | 'STALE' | 'SUNK' | 'ARCHIVED';

/** STALE and ARCHIVED come with time alone, so a status is always read at a moment. */
export function statusAt(vacant: Vacant, at: number, rules: RuleParams): Status {
  if (vacant.sunkAt !== null) return at - vacant.sunkAt >= rules.archive_after_days * DAY_MS ? 'ARCHIVED' : 'SUNK';
  if (vacant.hibernatedAt !== null) {
    return at - vacant.hibernatedAt >= rules.stale_after_days * DAY_MS ? 'STALE' : 'HIBERNATING';
  }
  return vacant.halo === null ? 'LOCAL' : 'ACTIVE';
}

/** LOCAL or ACTIVE: it takes calls, makes them and spawns. */
export function isAwake(vacant: Vacant): boolean {
  return vacant.sunkAt === null && vacant.hibernatedAt === null;
}

export function checkAwake(vacant: Vacant): Refusal | undefined {
  return isAwake(vacant) ? undefined : refuse('not_awake', vacant.label);
}

export function canReview(vacant: Vacant, at: number, rules: RuleParams): boolean {
  return isAwake(vacant) || statusAt(vacant, at, rules) === 'HIBERNATING';
}

export function checkHeartbeat(author: Vacant, event: Heartbeat): Refusal | undefined {
  const truthful = event.key_in_custody && event.liveness === (author.sunkAt === null);
  return truthful ? undefined : refuse('bad_heartbeat', author.label);
}

export function applyHeartbeat(rules: RuleParams, author: Vacant, event: Heartbeat): void {
  if (author.hibernatedAt === null || statusAt(author, event.at, rules) !== 'STALE') return;
  noteTime(dealingsOf(author).staleBeatTimes, rules.revival_heartbeats, event.at);
}

/** `pendingBeats` counts a heartbeat that is being decided together with the revival. */
export function checkRevival(
  rules: RuleParams,
  author: Vacant,
  event: VacantRevived,
  pendingBeats = 0,
): Refusal | undefined {
  if (author.hibernatedAt === null) return refuse('not_dormant', author.label);
  if (statusAt(author, event.at, rules) !== 'STALE') return undefined;
  const needed = rules.revival_heartbeats - pendingBeats;
  // Whole milliseconds: one more makes the window include its start.
  const windowMs = rules.revival_window_hours * HOUR_MS + 1;
  if (!windowHolds(author.dealings?.staleBeatTimes, needed, windowMs, event.at)) {
    return refuse('too_few_heartbeats', author.label);
  }
  if (event.drift !== null && !(event.drift < rules.revival_drift_limit)) return refuse('drifted', author.label);
  return undefined;
}

export function applyRevival(author: Vacant): void {
  author.hibernatedAt = null;
  if (author.dealings !== null) author.dealings.staleBeatTimes = [];
}

export function applySinking(author: Vacant, at: number): void {
  author.sunkAt = at;
  author.hibernatedAt = null;
  author.halo = null;
}

const MAX_CAPABILITY_TEXT_LENGTH = 10_000;

export function checkHalo(author: Vacant, event: HaloPublished): Refusal | undefined {
  return checkAwake(author) ?? (author.closed ? refuse('closed_child', author.label) : checkHaloContent(author, event));
}

export function checkHaloContent(author: Vacant, event: HaloPublished): Refusal | undefined {
  const honest =
    event.version === author.haloVersion + 1 &&
    event.capability_text.length <= MAX_CAPABILITY_TEXT_LENGTH &&
    isSubset(event.capabilities, author.profile.capabilities) &&
    isSubset(event.substrates, author.profile.substrates);
  return honest ? undefined : refuse('bad_halo', author.label);
}

export function applyHalo(author: Vacant, event: HaloPublished): void {
  const { version, capabilities, capability_text, substrates, endpoint } = event;
  author.halo = { version, capabilities, capability_text, substrates, endpoint };
  author.haloVersion = version;
}

export function checkWithdrawal(author: Vacant, event: HaloWithdrawn): Refusal | undefined {
  if (author.halo === null) return refuse('no_halo', author.label);
  return event.version === author.haloVersion + 1 ? undefined : refuse('bad_halo', author.label);
}

export function applyWithdrawal(author: Vacant, event: HaloWithdrawn): void {
  author.halo = null;
  author.haloVersion = event.version;
}
