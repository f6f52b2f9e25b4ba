import type { Budget, GateEvent, GateOpened, Reason } from '../../engine/gate-events.ts';
import { type Attempt, attemptsIn, levelOf, workRefusal } from '../../engine/rules/gate-verdict.ts';

const SPENT: Record<Budget, string> = {
  timeout: 'The agent ran out of time (--timeout).',
  max_requests: 'The agent asked for more model calls than --max-requests allows.',
  max_tokens: 'The agent used more tokens than --max-tokens allows.',
  change_size: 'The change is too large to check.',
};

export function listed(names: readonly string[], most = 5): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Why the work itself was not good enough, in words that suit the agent as well as the user. */
export function explainRefusal(attempt: Attempt): string {
  const { check, baseline } = attempt;
  switch (workRefusal(attempt)) {
    case 'budget_exhausted':
      return SPENT[attempt.budget_exhausted!];
    case 'protected_file_changed':
      return `Protected files were changed: ${listed(attempt.protected_changed)}.`;
    case 'no_change':
      return 'Nothing was changed.';
    case 'check_timed_out':
      return 'The check ran out of time.';
    case 'no_tests_ran':
      return 'The check passed without running a test.';
    case 'fewer_tests':
      return `The check counted ${counted(baseline!.tests!, 'test')} before the change, and ${check!.tests ?? 'none'} after it.`;
    case 'more_skips':
      return `The check skipped ${counted(baseline!.skipped!, 'test')} before the change, and ${check!.skipped} after it.`;
    default:
      return `The check failed with exit code ${check?.exit_code}.`;
  }
}

/** What a run's folder holds beyond its events. */
export interface Particulars {
  fault: string | null;
  proxy_fault: string | null;
  tampered: readonly string[];
}

export function explainReason(reason: Reason, events: readonly GateEvent[], particulars: Particulars): string {
  const attempts = attemptsIn(events);
  const last = attempts.at(-1)!;
  const { fault, proxy_fault, tampered } = particulars;
  const proxySays = proxy_fault === null ? '' : ` ${proxy_fault.replace(/(?<![.?!])$/, '.')}`;
  switch (reason) {
    case 'check_passed':
      return `The check passed${last.check!.tests === null ? '' : ` (${counted(last.check!.tests, 'test')})`}.`;
    case 'not_checked':
      return last.files_changed === 0 ? 'Nothing was changed, so no check was run.' : 'No check was run.';
    case 'fence_unavailable':
    case 'fence_probe_failed':
    case 'check_not_found':
    case 'agent_not_started':
    case 'gate_error':
      return fault ?? reason;
    case 'interrupted':
      return 'The run was stopped before its end.';
    case 'tree_changed':
      return `The frozen tree changed while the check ran: ${listed(tampered)}.`;
    case 'no_model_calls': {
      const work = workRefusal(last) ? explainRefusal(last) : 'With no fence, it may have called one unseen.';
      const remedy = ' It must use OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL.';
      return `The agent (exit code ${last.agent_exit_code}) made no model call through the proxy.${proxySays || remedy} ${work}`;
    }
    case 'upstream_failed':
      return fault ?? `The upstream answered no model call.${proxySays}`;
    case 'level_missed':
      return `The run reached level ${levelOf(attempts)}, and --require-level asks for ${(events[0] as GateOpened).require_level}.`;
    case 'conflict': {
      const { conflicts } = events.find((event) => event.type === 'gate.applied')!;
      return `${last.check ? 'The check passed' : 'The work was to be applied'}, but these were edited in the project meanwhile: ${listed(conflicts)}.`;
    }
    case 'protected_file_changed':
      return `${explainRefusal(last)} --allow-change PATH permits that.`;
    default:
      return explainRefusal(last);
  }
}
