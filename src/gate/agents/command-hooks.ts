/** Codex, Claude Code and Gemini CLI declare hooks alike: a shell command that gets the event as JSON on stdin. */
import type { AgentEvent, HookReader } from '../hooks/agent-event.ts';
import { textAt } from './user-settings.ts';

/** The agent's name for each event that Vacant listens to. */
export type HookEvents = Readonly<Record<string, AgentEvent['event']>>;

export function commandHooks(events: HookEvents, command: string): Record<string, unknown> {
  return Object.fromEntries(Object.keys(events).map((name) => [name, [{ hooks: [{ type: 'command', command }] }]]));
}

export function commandHookReader(events: HookEvents): HookReader {
  return ({ body }) => {
    const name = textAt(body, 'hook_event_name') ?? '';
    const event = Object.hasOwn(events, name) ? events[name] : undefined;
    if (event !== 'tool') return event && { event };
    return {
      event,
      id: textAt(body, 'tool_use_id'),
      name: textAt(body, 'tool_name'),
      arguments: Object(body).tool_input,
    };
  };
}
