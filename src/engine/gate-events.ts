/** The events of a gated run. They state what was measured, and the verdict follows from them. */
import type { Authored } from './events.ts';

export const CHANNELS = ['run', 'on', 'install', 'mcp', 'controller', 'harness'] as const;
export type Channel = (typeof CHANNELS)[number];

/** `gated`: the work lands only through the gate. `voluntary`: the agent chose to ask. `observed`: nothing is held back. */
export const ENFORCEMENTS = ['gated', 'voluntary', 'observed'] as const;
export type Enforcement = (typeof ENFORCEMENTS)[number];

/** Strongest first. */
export const LEVELS = ['A', 'B', "B'", 'C'] as const;
export type Level = (typeof LEVELS)[number];

export const VERDICTS = ['delivered', 'refused', 'infra_failure'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const BUDGETS = ['timeout', 'max_requests', 'max_tokens', 'change_size'] as const;
export type Budget = (typeof BUDGETS)[number];

/** What can stop a run from outside its attempts. */
export const FAULTS = [
  'fence_unavailable',
  'fence_probe_failed',
  'check_not_found',
  'agent_not_started',
  'upstream_failed',
  'interrupted',
  'gate_error',
] as const;
export type Fault = (typeof FAULTS)[number];

export const REFUSAL_REASONS = [
  'budget_exhausted',
  'protected_file_changed',
  'no_change',
  'check_timed_out',
  'check_failed',
  'no_tests_ran',
  'fewer_tests',
  'more_skips',
] as const;
export type RefusalReason = (typeof REFUSAL_REASONS)[number];

export const REASONS = [
  'check_passed',
  'not_checked',
  ...REFUSAL_REASONS,
  ...FAULTS,
  'tree_changed',
  'no_model_calls',
  'level_missed',
  'conflict',
] as const;
export type Reason = (typeof REASONS)[number];

/** One run of the check. The counts are `null` where the runner reports none. */
export interface CheckResult {
  exit_code: number;
  timed_out: boolean;
  tests: number | null;
  skipped: number | null;
  output_sha256: string;
}

/** Each finding is `null` where there was no fence to probe. */
export interface FenceFindings {
  proxy_reachable: boolean | null;
  decoy_unreachable: boolean | null;
  key_unreadable: boolean | null;
}

/** What the proxy saw. The two counts of requests are `null` where it had no view of the model channel. */
export interface Traffic {
  requests_seen: number | null;
  requests_answered: number | null;
  /** `null` when no hook fired. */
  requests_unexplained: number | null;
  /** Whether the hook that an agent fires as it starts arrived. */
  hook_probe: boolean;
  tool_events: number;
  /** Each `host:port` that a tunnel reached. */
  tunnels: string[];
  blocked: number;
  models: string[];
  input_tokens: number | null;
  output_tokens: number | null;
  /** The digest of the proxy's records, which hold the digests of all bodies. */
  records_sha256: string;
}

export interface GateOpened extends Authored<'gate.opened'> {
  run_id: string;
  channel: Channel;
  enforcement: Enforcement;
  agent: string;
  /** The digest of the agent's command and prompt. */
  task_sha256: string;
  /** `null` when the work is only observed. */
  check: string | null;
  suite_sha256: string | null;
  protect: string[];
  allow_change: string[];
  upstreams: string[];
  allowed_hosts: string[];
  read_paths: string[];
  require_level: Level | null;
}

export interface GateAttempted extends Authored<'gate.attempted'> {
  fence: FenceFindings;
  traffic: Traffic;
  /** `null` for a turn that was only observed. */
  agent_exit_code: number | null;
  budget_exhausted: Budget | null;
  tree_before: string;
  tree_after: string;
  /** The frozen tree, hashed again after the check. */
  tree_rehashed: string;
  patch_sha256: string;
  files_changed: number;
  /** The first hundred. */
  protected_changed: string[];
  /** The check on the tree before, and on the tree after. `null` where it was not run. */
  baseline: CheckResult | null;
  check: CheckResult | null;
}

export interface GateFailed extends Authored<'gate.failed'> {
  fault: Fault;
}

export interface GateApplied extends Authored<'gate.applied'> {
  /** The first hundred paths at which the user's edits stood in the way. With any, nothing was applied. */
  conflicts: string[];
}

export interface Judgement {
  verdict: Verdict | null;
  reason: Reason;
  /** `null` when no agent was launched. */
  level: Level | null;
}

export interface GateDecided extends Authored<'gate.decided'>, Judgement {}

export interface GateUndone extends Authored<'gate.undone'> {}

export type GateEvent = GateOpened | GateAttempted | GateFailed | GateApplied | GateDecided | GateUndone;
