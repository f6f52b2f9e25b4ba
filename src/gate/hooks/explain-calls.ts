import { isDeepStrictEqual } from 'node:util';
import type { ToolCall } from '../../net/protocols/protocol.ts';
import type { Exchange, ProxyRecord } from '../../net/proxy/records.ts';
import type { AgentEvent, HookReader } from './agent-event.ts';

export type Explanation = 'prompt' | 'tool' | 'retry';

export interface ExplainedCall {
  call: Exchange;
  explained_by: Explanation | null;
}

type ToolEvent = Extract<AgentEvent, { event: 'tool' }>;

/** Gemini's ids are optional, and its clients may drop them or make up their own. */
type Issued = ToolCall & { idOptional: boolean };

function take<Item>(items: Item[], wanted: (item: Item) => boolean): Item | undefined {
  const index = items.findIndex(wanted);
  return index === -1 ? undefined : items.splice(index, 1)[0];
}

function reports(event: ToolEvent, issued: Issued): boolean {
  if (event.within === issued.name) return true;
  if (event.id === issued.id) return true;
  if (event.id !== undefined && issued.id !== null && !issued.idOptional) return false;
  return event.name === issued.name && isDeepStrictEqual(event.arguments, issued.arguments);
}

/**
 * Gives each model call the earlier event that accounts for it. Every prompt, tool call and failure accounts for one
 * call only, so a stray request stays unexplained however many events the agent reports.
 */
export function explainCalls(records: readonly ProxyRecord[], readHook: HookReader): ExplainedCall[] {
  let prompts = 0;
  /** Issued by the model in an explained call, and not yet reported by a hook. */
  const issued: Issued[] = [];
  /** Reported, and not yet answered in a request. */
  let reported: Issued[] = [];
  const failedDigests: string[] = [];

  function explain({ answers, request_digest }: Exchange): Explanation | null {
    if (take(failedDigests, (digest) => digest === request_digest) !== undefined) return 'retry';
    if (answers === null) return null;
    if (answers.length === 0) {
      if (prompts === 0) return null;
      prompts--;
      return 'prompt';
    }
    const left = [...reported];
    const matched = answers.every(({ id, name }) =>
      take(left, (tool) =>
        tool.id === null || (tool.idOptional && id === null) ? tool.name === name : tool.id === id,
      ),
    );
    if (matched) reported = left;
    return matched ? 'tool' : null;
  }

  const calls: ExplainedCall[] = [];
  for (const record of records) {
    if (record.kind === 'hook') {
      const event = readHook(record);
      if (event?.event === 'prompt') prompts++;
      const tool = event?.event === 'tool' ? take(issued, (call) => reports(event, call)) : undefined;
      if (tool !== undefined) reported.push(tool);
    } else if (record.kind === 'call') {
      const explained_by = explain(record);
      calls.push({ call: record, explained_by });
      if (explained_by === null) continue;
      issued.push(...(record.issued ?? []).map((tool) => ({ ...tool, idOptional: record.protocol === 'gemini' })));
      if (record.outcome !== 'answered') failedDigests.push(record.request_digest);
    }
  }
  return calls;
}
