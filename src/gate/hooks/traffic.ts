import type { Traffic } from '../../engine/gate-events.ts';
import type { ProxyRecord } from '../../net/proxy/records.ts';
import type { HookReader } from './agent-event.ts';
import type { ExplainedCall } from './explain-calls.ts';

const MAX_NAMES = 100;
const MAX_NAME_LENGTH = 300;

/** Names that an agent chose, cut down to what a log line can hold. */
export function fewNames(names: readonly string[]): string[] {
  return [...new Set(names.map((name) => Buffer.from(name.slice(0, MAX_NAME_LENGTH)).toString()))].slice(0, MAX_NAMES);
}

/** `null` when none of them was measured. */
export function sumMeasured(values: readonly (number | null)[]): number | null {
  const measured = values.filter((value) => value !== null);
  return measured.length === 0
    ? null
    : Math.min(
        measured.reduce((sum, value) => sum + value),
        Number.MAX_SAFE_INTEGER,
      );
}

export function trafficOf(
  records: readonly ProxyRecord[],
  calls: readonly ExplainedCall[],
  readHook: HookReader,
): Omit<Traffic, 'records_sha256'> {
  const events = records.flatMap((record) => (record.kind === 'hook' && readHook(record)) || []);
  // An agent may hang up as soon as it has read the end of a stream.
  const answered = calls.filter(({ call: { status } }) => status !== null && status >= 200 && status < 300);
  return {
    requests_seen: calls.length,
    requests_answered: answered.length,
    requests_unexplained: events.length === 0 ? null : calls.filter(({ explained_by }) => explained_by === null).length,
    hook_probe: events.some(({ event }) => event === 'session_start'),
    tool_events: events.filter(({ event }) => event === 'tool').length,
    tunnels: fewNames(records.flatMap((record) => (record.kind === 'tunnel' ? `${record.host}:${record.port}` : []))),
    blocked: records.filter(({ kind }) => kind === 'blocked').length,
    models: byUse(answered.flatMap(({ call }) => call.model ?? [])),
    input_tokens: sumMeasured(calls.map(({ call }) => call.input_tokens)),
    output_tokens: sumMeasured(calls.map(({ call }) => call.output_tokens)),
  };
}

/** The most used first, so that a small model's side jobs do not take the credit. */
function byUse(models: readonly string[]): string[] {
  const uses = new Map<string, number>();
  for (const model of models) uses.set(model, (uses.get(model) ?? 0) + 1);
  return fewNames([...uses].sort(([, left], [, right]) => right - left).map(([model]) => model));
}
