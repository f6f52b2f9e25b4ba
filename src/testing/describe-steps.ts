import type { History, Step } from './history.ts';

/** One line a step, with labels in place of keys. */
export function describeSteps({ steps }: History, shown: readonly Step[] = steps): string {
  const labels = new Map<unknown, string>();
  for (const { command } of steps) {
    if (command.type !== 'create' && command.type !== 'spawn') continue;
    const id = command.type === 'spawn' ? command.child : command.by;
    if (!labels.has(id)) labels.set(id, command.label);
  }
  const brief = (name: string, value: unknown): unknown =>
    name === 'prompt_sha256' ? String(value).slice(0, 8) : (labels.get(value) ?? value);
  const lines = shown.map(({ command, events, refusal }) => {
    const { type, by, at, ...fields } = command;
    const details = Object.keys(fields).length === 0 ? '' : ` ${JSON.stringify(fields, brief)}`;
    const outcome = refusal === null ? events.map((event) => event.type).join(', ') : `refused: ${refusal.refused}`;
    return `  at ${at}: ${labels.get(by) ?? by} ${type}${details} -> ${outcome}`;
  });
  return lines.join('\n');
}
