import type { IncomingMessage, ServerResponse } from 'node:http';
import { sendError, sendJson } from '../protocols/send-json.ts';
import { type Ledger, MAX_HOOK_BYTES_IN_ALL } from './ledger.ts';
import { MAX_DEPTH, parseShallow } from './parse-shallow.ts';
import { readLimited } from './read-limited.ts';

const MAX_HOOK_BYTES = 16 << 20;

/** Records one event that an agent's hook posts. */
export async function takeHook(
  request: IncomingMessage,
  response: ServerResponse,
  name: string,
  ledger: Ledger,
): Promise<void> {
  const place = ledger.open(() => request.destroy());
  const bytes = await readLimited(request, MAX_HOOK_BYTES);
  const fits = bytes !== undefined && ledger.admitHook(bytes.length);
  const body = fits ? parseShallow(bytes.toString()) : undefined;
  ledger.close(place.order, body === undefined ? undefined : { kind: 'hook', ...place, name, body });
  if (body !== undefined) return sendJson(response, 200, {});
  ledger.block('bad_hook', `hook ${name}`.trim());
  const message =
    `A hook event is JSON of at most ${MAX_HOOK_BYTES >> 20} MiB and ${MAX_DEPTH} levels, ` +
    `and an attempt's events may add up to ${MAX_HOOK_BYTES_IN_ALL >> 20} MiB.`;
  sendError(response, fits ? 400 : 413, 'vacant_error', message);
}
