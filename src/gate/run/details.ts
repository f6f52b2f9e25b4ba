import type { GateEvent } from '../../engine/gate-events.ts';
import { attemptsIn, workRefusal } from '../../engine/rules/gate-verdict.ts';
import type { Exchange, ProxyRecord } from '../../net/proxy/records.ts';
import type { Explanation } from '../hooks/explain-calls.ts';
import { type RunReport, readReport, readText } from './report.ts';
import { attemptFile, type RunFolder, readVersioned } from './run-folder.ts';

export interface CallDetail
  extends Pick<
    Exchange,
    | 'protocol'
    | 'model'
    | 'status'
    | 'outcome'
    | 'input_tokens'
    | 'output_tokens'
    | 'duration_ms'
    | 'request_digest'
    | 'response_digest'
  > {
  attempt: number;
  tools: string[] | null;
  explained_by: Explanation | null;
}

export interface RunDetails extends RunReport {
  /** Why each attempt's work was refused, or `null`. */
  attempt_refusals: (string | null)[];
  calls: CallDetail[];
  blocked: { attempt: number; reason: string; target: string }[];
  /** These three are the last attempt's. */
  agent_output: string | null;
  check_output: string | null;
  diff: string | null;
}

export function readRecords(attempt: string): { records: ProxyRecord[]; explained_by: (Explanation | null)[] } {
  return readVersioned(attemptFile(attempt, 'records.json'));
}

export function readDetails(run: RunFolder, events: readonly GateEvent[]): RunDetails {
  const attempts = attemptsIn(events);
  const recorded = attempts.map((_, index) => ({ attempt: index + 1, ...readRecords(run.attempt(index + 1)) }));
  const last = run.attempt(attempts.length);
  return {
    ...readReport(run, events),
    attempt_refusals: attempts.map((attempt) => workRefusal(attempt) ?? null),
    calls: recorded.flatMap(({ attempt, records, explained_by }) =>
      records
        .filter((record): record is Exchange => record.kind === 'call')
        .map((call, index) => callDetail(call, attempt, explained_by[index] ?? null)),
    ),
    blocked: recorded.flatMap(({ attempt, records }) =>
      records.flatMap((record) =>
        record.kind === 'blocked' ? { attempt, reason: record.reason, target: record.target } : [],
      ),
    ),
    agent_output: readText(attemptFile(last, 'agent.txt')),
    check_output: readText(attemptFile(last, 'check.txt')),
    diff: readText(attemptFile(last, 'change.patch')),
  };
}

function callDetail(call: Exchange, attempt: number, explained_by: Explanation | null): CallDetail {
  const {
    protocol,
    model,
    status,
    outcome,
    input_tokens,
    output_tokens,
    duration_ms,
    request_digest,
    response_digest,
  } = call;
  const tools = call.issued?.map(({ name }) => name) ?? null;
  return {
    attempt,
    protocol,
    model,
    status,
    outcome,
    input_tokens,
    output_tokens,
    duration_ms,
    tools,
    explained_by,
    request_digest,
    response_digest,
  };
}
