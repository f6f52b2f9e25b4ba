import type {
  Channel,
  CheckResult,
  Enforcement,
  GateEvent,
  GateOpened,
  Judgement,
  Level,
} from '../../engine/gate-events.ts';
import { attemptsIn, isFenced, judge } from '../../engine/rules/gate-verdict.ts';
import type { SignedCheckpoint } from '../../log/checkpoint.ts';
import { sumMeasured } from '../hooks/traffic.ts';

export const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
export const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
export const PREDICATE_TYPE = 'urn:vacant:receipt:v1';

export const LEVEL_CLAIMS: Record<Level, string> = {
  A: "Every model call went through Vacant and matches a prompt or tool event. Those events are the agent's own account.",
  B: 'Every connection out of the fence is on record, but not what led to each model call.',
  "B'": "Only the agent's own account of its tools is on record. Other traffic was not ruled out.",
  C: 'Nothing is proven: there was no fence, and no tool event was reported.',
};

/** Each holds for every attempt. `null` is not measured. */
export interface Coverage {
  proxy_reachable: boolean | null;
  decoy_unreachable: boolean | null;
  key_unreadable: boolean | null;
  hook_probe_fired: boolean | null;
  calls_explained: boolean | null;
  no_tunnel_used: boolean | null;
}

/** A run at a glance, from its events alone. What concerns one attempt is the last one's. */
export interface RunSummary extends Judgement {
  run_id: string;
  channel: Channel;
  enforcement: Enforcement;
  agent: string;
  model: string | null;
  upstreams: string[];
  attempts: number;
  requests_seen: number | null;
  /** Whether the last attempt called a model through the proxy. */
  mediated: boolean | null;
  tokens: { input: number | null; output: number | null };
  tree_before: string | null;
  tree_after: string | null;
  patch_sha256: string | null;
  check: {
    command: string | null;
    suite_sha256: string | null;
    baseline: CheckResult | null;
    result: CheckResult | null;
  };
  coverage: Coverage;
  allowed_hosts: string[];
  tunnels: string[];
  read_paths: string[];
}

export interface Predicate extends RunSummary {
  claim: string;
  /** The run's own key, and its seal over the log up to the verdict. */
  log: SignedCheckpoint & { key: string };
  /** What the verdict and the level follow from. */
  events: GateEvent[];
}

export interface Statement {
  _type: typeof STATEMENT_TYPE;
  subject: { name: string; digest: { sha256: string } }[];
  predicateType: typeof PREDICATE_TYPE;
  predicate: Predicate;
}

function throughout(findings: readonly (boolean | null)[]): boolean | null {
  if (findings.includes(false)) return false;
  return findings.length === 0 || findings.includes(null) ? null : true;
}

export function summarise(events: readonly GateEvent[]): RunSummary {
  const { run_id, channel, enforcement, agent, upstreams, allowed_hosts, read_paths, check, suite_sha256 } =
    events[0] as GateOpened;
  const attempts = attemptsIn(events);
  const last = attempts.at(-1);
  const traffic = attempts.map((attempt) => attempt.traffic);
  const seenLast = last?.traffic.requests_seen ?? null;
  return {
    ...judge(events),
    run_id,
    channel,
    enforcement,
    agent,
    model: last?.traffic.models[0] ?? null,
    upstreams,
    attempts: attempts.length,
    requests_seen: last === undefined ? 0 : sumMeasured(traffic.map(({ requests_seen }) => requests_seen)),
    mediated: seenLast === null ? null : seenLast > 0,
    tokens: {
      input: sumMeasured(traffic.map(({ input_tokens }) => input_tokens)),
      output: sumMeasured(traffic.map(({ output_tokens }) => output_tokens)),
    },
    tree_before: last?.tree_before ?? null,
    tree_after: last?.tree_after ?? null,
    patch_sha256: last?.patch_sha256 ?? null,
    check: { command: check, suite_sha256, baseline: last?.baseline ?? null, result: last?.check ?? null },
    coverage: {
      proxy_reachable: throughout(attempts.map(({ fence }) => fence.proxy_reachable)),
      decoy_unreachable: throughout(attempts.map(({ fence }) => fence.decoy_unreachable)),
      key_unreadable: throughout(attempts.map(({ fence }) => fence.key_unreadable)),
      hook_probe_fired: throughout(traffic.map(({ hook_probe }) => hook_probe)),
      calls_explained: throughout(
        traffic.map(({ requests_unexplained: left, requests_seen }) =>
          left === null || !requests_seen ? null : left === 0,
        ),
      ),
      no_tunnel_used: throughout(
        attempts.map((attempt) => (attempt.traffic.tunnels.length > 0 ? false : isFenced(attempt) || null)),
      ),
    },
    allowed_hosts,
    tunnels: [...new Set(traffic.flatMap(({ tunnels }) => tunnels))],
    read_paths,
  };
}

/** Nothing at level C, or where no agent was launched. The tree is a subject only if it was delivered. */
export function statementFor(events: GateEvent[], checkpoint: SignedCheckpoint): Statement | undefined {
  const summary = summarise(events);
  const { level, verdict, tree_after, patch_sha256 } = summary;
  if (level === null || level === 'C') return undefined;
  const tree = verdict === 'delivered' ? [{ name: 'tree', digest: { sha256: tree_after! } }] : [];
  return {
    _type: STATEMENT_TYPE,
    subject: [...tree, { name: 'change.patch', digest: { sha256: patch_sha256! } }],
    predicateType: PREDICATE_TYPE,
    predicate: { ...summary, claim: LEVEL_CLAIMS[level], log: { ...checkpoint, key: events[0]!.by }, events },
  };
}
