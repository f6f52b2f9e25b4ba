import { createReadStream } from 'node:fs';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { VacantEvent } from '../../engine/events.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { parseStored } from '../../store/stored-json.ts';
import { readBody, reply } from '../http-body.ts';
import { isMisdirected } from '../listen.ts';
import type { LocalRegistry } from './local-registry.ts';
import { DEFAULT_RATE, RateLimit } from './rate-limit.ts';
import { MAX_EVENTS_PER_SUBMISSION } from './registry.ts';

const MAX_BODY_BYTES = 4 * 1024 * 1024;
const BYTES_PER_UNIT = 64 * 1024;
const STATUS: Record<string, number> = {
  wrong_host: 403,
  no_such_route: 404,
  request_too_large: 413,
  rate_limited: 429,
};

export interface RegistryRouteOptions {
  /** A request costs a unit, and one more for each event in it and each 64 KiB of submission or log. */
  limit?: RateLimit;
  /** Whether it listens beyond loopback, and so cannot know its own names. */
  isWide?: boolean;
  publicUrl?: string;
}

/** A registry's HTTP face. `onError` hears of faults that are not the client's. */
export function registryRoutes(
  registry: LocalRegistry,
  onError: (error: unknown) => void,
  { limit = new RateLimit(DEFAULT_RATE), isWide = false, publicUrl }: RegistryRouteOptions = {},
): RequestListener {
  async function admit(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Only browsers send an Origin, and a page has no business here.
    if (request.headers.origin !== undefined || (!isWide && isMisdirected(request, publicUrl))) {
      const message = 'This registry answers to localhost, and to no web page. Behind a proxy, give it --public-url.';
      throw new VacantError('wrong_host', message);
    }
    const address = request.socket.remoteAddress ?? '';
    const seconds = limit.waitFor(address);
    if (seconds > 0) {
      response.setHeader('retry-after', seconds);
      throw new VacantError('rate_limited', `This address has used its allowance. Try again in ${seconds} s.`);
    }
    limit.charge(address, 1);
    await route(registry, request, response, (units) => limit.charge(address, units));
  }

  return (request, response) =>
    admit(request, response).catch((error: unknown) => {
      if (response.headersSent || request.errored) return void response.destroy();
      // One with a cause is the disk's doing, and names a path that is no business of the client's.
      if (!(error instanceof VacantError) || error.cause !== undefined) {
        onError(error);
        return reply(response, 500, { error: { code: 'internal', message: 'The registry failed. Try again later.' } });
      }
      const { code, kind, message } = error;
      reply(response, STATUS[code] ?? (kind === 'usage' ? 400 : 422), { error: { code, message } });
    });
}

type Charge = (units: number) => void;

async function route(
  registry: LocalRegistry,
  request: IncomingMessage,
  response: ServerResponse,
  charge: Charge,
): Promise<void> {
  const [path, search] = request.url!.split('?', 2);
  const { capability, id, after, limit, from = '0' } = Object.fromEntries(new URLSearchParams(search));
  switch (`${request.method} ${path}`) {
    case 'POST /v1/events':
      return reply(response, 200, await registry.submit(await eventsIn(request, charge)));
    case 'GET /v1/halos': {
      const query = { capability, id, after, limit: limit === undefined ? undefined : Number(limit) };
      return reply(response, 200, await registry.halos(query));
    }
    case 'GET /v1/log': {
      if (!/^\d{1,15}$/.test(from)) throw new VacantError('bad_offset', '`from` is a count of bytes.', 'usage');
      const start = Number(from);
      const bytes = Math.max(0, registry.sealedBytes() - start);
      charge(bytes / BYTES_PER_UNIT);
      response.writeHead(200, { 'content-type': 'application/jsonl', 'content-length': bytes });
      if (bytes === 0) return void response.end();
      return pipeline(createReadStream(registry.path, { start, end: start + bytes - 1 }), response);
    }
    default:
      throw new VacantError('no_such_route', 'A registry serves POST /v1/events, GET /v1/halos and GET /v1/log.');
  }
}

async function eventsIn(request: IncomingMessage, charge: Charge): Promise<VacantEvent[]> {
  const body = await readBody(request, MAX_BODY_BYTES);
  charge((body?.length ?? MAX_BODY_BYTES) / BYTES_PER_UNIT);
  if (body === undefined) {
    throw new VacantError('request_too_large', `A submission may hold ${MAX_BODY_BYTES} bytes. Split it.`);
  }
  const { events } = parseStored(body.toString());
  if (!Array.isArray(events)) {
    throw new VacantError('bad_submission', 'The body must be JSON of the form {"events": […]}.', 'usage');
  }
  charge(Math.min(events.length, MAX_EVENTS_PER_SUBMISSION));
  return events;
}
