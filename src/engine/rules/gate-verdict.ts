/** Verdict and level, as pure functions of a run's events. */
import {
  type CheckResult,
  type GateAttempted,
  type GateEvent,
  type GateOpened,
  type Judgement,
  LEVELS,
  type Level,
  REFUSAL_REASONS,
  type Reason,
  type RefusalReason,
} from '../gate-events.ts';

/** What an attempt measured. */
export type Attempt = Omit<GateAttempted, 'type' | 'by' | 'seq' | 'at' | 'sig'>;

export function isFenced({ fence }: Pick<Attempt, 'fence'>): boolean {
  return fence.proxy_reachable === true && fence.decoy_unreachable === true && fence.key_unreadable === true;
}

export function levelOfAttempt(attempt: Pick<Attempt, 'fence' | 'traffic'>): Level {
  const { requests_seen, requests_unexplained, hook_probe, tool_events, tunnels } = attempt.traffic;
  if (!isFenced(attempt) || requests_seen === null) return tool_events > 0 ? "B'" : 'C';
  return hook_probe && requests_seen > 0 && requests_unexplained === 0 && tunnels.length === 0 ? 'A' : 'B';
}

/** A run proves no more than its weakest attempt. */
export function levelOf(attempts: readonly Attempt[]): Level | null {
  return LEVELS.findLast((level) => attempts.some((attempt) => levelOfAttempt(attempt) === level)) ?? null;
}

/** Why a check's result does not count as a pass, if it does not. */
export function checkRefusal(check: CheckResult, baseline: CheckResult | null): RefusalReason | undefined {
  if (check.timed_out) return 'check_timed_out';
  if (check.exit_code !== 0) return 'check_failed';
  if (check.tests !== null && check.tests <= (check.skipped ?? 0)) return 'no_tests_ran';
  // A runner that counted before and is silent now was cut short.
  if ((check.tests ?? 0) < (baseline?.tests ?? 0)) return 'fewer_tests';
  return (check.skipped ?? 0) > (baseline?.skipped ?? Infinity) ? 'more_skips' : undefined;
}

/** What rules the work out before any check is run. */
export function earlyRefusal(
  work: Pick<Attempt, 'budget_exhausted' | 'protected_changed' | 'files_changed'>,
  checksUnchanged = false,
): RefusalReason | undefined {
  if (work.budget_exhausted !== null) return 'budget_exhausted';
  if (work.protected_changed.length > 0) return 'protected_file_changed';
  return work.files_changed === 0 && !checksUnchanged ? 'no_change' : undefined;
}

/** What is wrong with the work itself, whatever became of the model calls. */
export function workRefusal(attempt: Attempt): RefusalReason | undefined {
  const { check, baseline } = attempt;
  return earlyRefusal(attempt, check !== null) ?? (check ? checkRefusal(check, baseline) : 'check_failed');
}

export function attemptsIn(events: readonly GateEvent[]): GateAttempted[] {
  return events.filter((event) => event.type === 'gate.attempted');
}

/** `check_passed` means that the last attempt's change may be applied. */
export function reasonOf(events: readonly GateEvent[]): Reason {
  const opened = events[0] as GateOpened;
  const attempts = attemptsIn(events);
  const last = attempts.at(-1);
  const failure = events.find((event) => event.type === 'gate.failed');
  if (failure !== undefined || last === undefined) return failure?.fault ?? 'interrupted';
  if (last.tree_rehashed !== last.tree_after) return 'tree_changed';
  const attended = opened.channel === 'on';
  const onlyTalked = attended && last.files_changed === 0 && last.budget_exhausted === null;
  if (opened.check === null || onlyTalked) return 'not_checked';
  const refusal = workRefusal(last);
  // An attended run's attempts build on each other, so the calls behind its work may lie in an earlier one.
  const behindWork = attended ? attempts.findLast(({ traffic }) => traffic.requests_answered) : undefined;
  const { requests_seen, requests_answered } = (behindWork ?? last).traffic;
  if (requests_seen === 0 && (refusal !== undefined || !isFenced(last))) return 'no_model_calls';
  if (requests_seen !== 0 && requests_answered === 0) return 'upstream_failed';
  if (LEVELS.indexOf(levelOf(attempts)!) > LEVELS.indexOf(opened.require_level ?? 'C')) return 'level_missed';
  return refusal ?? 'check_passed';
}

/** `events` begins with `gate.opened`. A change that passed counts as delivered only once it is applied. */
export function judge(events: readonly GateEvent[]): Judgement {
  const level = levelOf(attemptsIn(events));
  const reason = reasonOf(events);
  const applied = events.find((event) => event.type === 'gate.applied');
  if (applied?.conflicts.length) return { verdict: 'infra_failure', reason: 'conflict', level };
  if (reason === 'not_checked') return { verdict: null, reason, level };
  if ((REFUSAL_REASONS as readonly Reason[]).includes(reason)) return { verdict: 'refused', reason, level };
  if (reason !== 'check_passed') return { verdict: 'infra_failure', reason, level };
  return applied ? { verdict: 'delivered', reason, level } : { verdict: 'infra_failure', reason: 'interrupted', level };
}

export function sameJudgement(left: Judgement, right: Judgement): boolean {
  return left.verdict === right.verdict && left.reason === right.reason && left.level === right.level;
}
