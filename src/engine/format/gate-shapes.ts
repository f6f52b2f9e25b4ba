import {
  BUDGETS,
  CHANNELS,
  type CheckResult,
  ENFORCEMENTS,
  FAULTS,
  type FenceFindings,
  type GateEvent,
  LEVELS,
  REASONS,
  type Traffic,
  VERDICTS,
} from '../gate-events.ts';
import { base64Of, digest } from './binary-shapes.ts';
import { choice, count, flag, id, list, nullable, object, optional, text, type Variants } from './shape.ts';

const authored = { by: id, seq: count, at: count, sig: optional(base64Of(64)) };
const names = list(text);
const measured = nullable(count);
const finding = nullable(flag);
const level = nullable(choice(...LEVELS));

const check = nullable(
  object<CheckResult>({ exit_code: count, timed_out: flag, tests: measured, skipped: measured, output_sha256: digest }),
);

export const GATE_EVENTS: Variants<GateEvent> = {
  'gate.opened': {
    ...authored,
    run_id: text,
    channel: choice(...CHANNELS),
    enforcement: choice(...ENFORCEMENTS),
    agent: text,
    task_sha256: digest,
    check: nullable(text),
    suite_sha256: nullable(digest),
    protect: names,
    allow_change: names,
    upstreams: names,
    allowed_hosts: names,
    read_paths: names,
    require_level: level,
  },
  'gate.attempted': {
    ...authored,
    fence: object<FenceFindings>({ proxy_reachable: finding, decoy_unreachable: finding, key_unreadable: finding }),
    traffic: object<Traffic>({
      requests_seen: measured,
      requests_answered: measured,
      requests_unexplained: measured,
      hook_probe: flag,
      tool_events: count,
      tunnels: names,
      blocked: count,
      models: names,
      input_tokens: measured,
      output_tokens: measured,
      records_sha256: digest,
    }),
    agent_exit_code: measured,
    budget_exhausted: nullable(choice(...BUDGETS)),
    tree_before: digest,
    tree_after: digest,
    tree_rehashed: digest,
    patch_sha256: digest,
    files_changed: count,
    protected_changed: names,
    baseline: check,
    check,
  },
  'gate.failed': { ...authored, fault: choice(...FAULTS) },
  'gate.applied': { ...authored, conflicts: names },
  'gate.decided': { ...authored, verdict: nullable(choice(...VERDICTS)), reason: choice(...REASONS), level },
  'gate.undone': authored,
};
