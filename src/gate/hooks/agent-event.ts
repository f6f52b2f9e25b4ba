import type { HookEvent } from '../../net/proxy/records.ts';

/** An agent's own account of what it is doing, whatever form its hooks take. */
export type AgentEvent =
  | { event: 'session_start' }
  | { event: 'prompt' }
  /** Without an id, a tool call is known by its name and arguments. `within` names a tool whose script made it. */
  | { event: 'tool'; id?: string; name?: string; arguments?: unknown; within?: string };

export type HookReader = (hook: HookEvent) => AgentEvent | undefined;

/** Reads the documented hook protocol. Anything else stays on record and explains nothing. */
export const readDocumentedHook: HookReader = ({ body }) => {
  const { event, id, name, arguments: input } = Object(body) as Record<string, unknown>;
  if (event === 'session_start' || event === 'prompt') return { event };
  if (event !== 'tool' || (typeof id !== 'string' && typeof name !== 'string')) return undefined;
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return { event, id: text(id), name: text(name), arguments: input };
};
