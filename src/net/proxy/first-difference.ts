import { parseShallow } from './parse-shallow.ts';

const CONTEXT = 30;

/** Says where a replayed request first differs from the recorded one. */
export function firstDifference(recorded: string, replayed: string): string {
  const [before, after] = [parseShallow(recorded), parseShallow(replayed)];
  if (before === undefined || after === undefined) return describe('the body', recorded, replayed);
  return walk('', before, after) ?? 'the same JSON, written differently';
}

function walk(path: string, before: unknown, after: unknown): string | undefined {
  if (before === after) return undefined;
  if (!isContainer(before) || !isContainer(after)) {
    return describe(path || 'the body', JSON.stringify(before) ?? 'absent', JSON.stringify(after) ?? 'absent');
  }
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const inner = Array.isArray(before) ? `${path}[${key}]` : path ? `${path}.${key}` : key;
    const found = walk(inner, before[key], after[key]);
    if (found) return found;
  }
  return undefined;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function describe(place: string, before: string, after: string): string {
  let at = 0;
  while (at < before.length && before[at] === after[at]) at++;
  const from = Math.max(0, at - CONTEXT);
  const excerpt = (text: string): string =>
    `${from > 0 ? '…' : ''}${text.slice(from, at + CONTEXT)}${text.length > at + CONTEXT ? '…' : ''}`;
  return `${place} was ${excerpt(before)} and is now ${excerpt(after)}`;
}
