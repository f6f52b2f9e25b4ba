import { createReadStream } from 'node:fs';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { VacantEvent } from '../../engine/events.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { sendJson } from '../protocols/send-json.ts';
import type { LocalRegistry } from './local-registry.ts';

const MAX_BODY_BYTES = 4 * 1024 * 1024;
const STATUS: Record<string, number> = { no_such_route: 404, length_required: 411, request_too_large: 413 };

/** A registry's HTTP face. `onError` hears of faults that are not the client's. */
export function registryRoutes(registry: LocalRegistry, onError: (error: unknown) => void): RequestListener {
  return (request, response) =>
    route(registry, request, response).catch((error: unknown) => {
      if (response.headersSent) return void response.destroy();
      // One with a cause is the disk's doing, and names a path that is no business of the client's.
      if (!(error instanceof VacantError) || error.cause !== undefined) {
        onError(error);
        return sendJson(response, 500, {
          error: { code: 'internal', message: 'The registry failed. Try again later.' },
        });
      }
      const { code, kind, message } = error;
      sendJson(response, STATUS[code] ?? (kind === 'usage' ? 400 : 422), { error: { code, message } });
    });
}

async function route(registry: LocalRegistry, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const [path, search] = request.url!.split('?', 2);
  switch (`${request.method} ${path}`) {
    case 'POST /v1/events':
      return sendJson(response, 200, await registry.submit(await eventsIn(request)));
    case 'GET /v1/halos': {
      const { capability, id, after, limit } = Object.fromEntries(new URLSearchParams(search));
      const query = { capability, id, after, limit: limit === undefined ? undefined : Number(limit) };
      return sendJson(response, 200, await registry.halos(query));
    }
    case 'GET /v1/log': {
      const bytes = registry.sealedBytes();
      response.writeHead(200, { 'content-type': 'application/jsonl', 'content-length': bytes });
      return pipeline(createReadStream(registry.path, { end: bytes - 1 }), response);
    }
    default:
      throw new VacantError('no_such_route', 'A registry serves POST /v1/events, GET /v1/halos and GET /v1/log.');
  }
}

async function eventsIn(request: IncomingMessage): Promise<VacantEvent[]> {
  const length = request.headers['content-length'];
  if (length === undefined) throw new VacantError('length_required', 'Send a Content-Length.');
  if (Number(length) > MAX_BODY_BYTES) {
    throw new VacantError('request_too_large', `A submission may hold ${MAX_BODY_BYTES} bytes. Split it.`);
  }
  const body = (await json(request).catch(() => undefined)) as { events?: unknown } | null | undefined;
  if (Array.isArray(body?.events)) return body.events;
  throw new VacantError('bad_submission', 'The body must be JSON of the form {"events": […]}.', 'usage');
}
