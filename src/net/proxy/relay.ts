import http, { type IncomingMessage, type OutgoingHttpHeaders, type RequestOptions } from 'node:http';
import https from 'node:https';
import { stringOf, type Wire } from '../protocols/protocol.ts';
import { PROTOCOLS } from '../protocols/protocols.ts';
import { decodeBody } from './decode-body.ts';
import { headersForAgent, headersForUpstream } from './headers.ts';
import { Mask } from './mask.ts';
import type { OpenExchange, Source } from './open-exchange.ts';
import { bareHost, type Outbound } from './outbound.ts';
import { parseShallow } from './parse-shallow.ts';
import { PROVIDER_OF, PROVIDERS, type ProviderName } from './providers.ts';
import { readLimited } from './read-limited.ts';
import { type Upstream, type Upstreams, upstreamPath } from './upstreams.ts';

const MAX_ERROR_BYTES = 1 << 20;
const MAX_FAULT_LENGTH = 300;

interface Link {
  upstream: Upstream;
  mask: Mask;
  send: typeof http.request;
  address: RequestOptions;
  headers: OutgoingHttpHeaders;
}

/** Answers from the real upstreams. */
export async function relayTo(upstreams: Upstreams, outbound: Outbound): Promise<Source> {
  const links: Partial<Record<ProviderName, Link>> = {};
  for (const [name, upstream] of Object.entries(upstreams) as [ProviderName, Upstream][]) {
    const { base, credentials } = upstream;
    links[name] = {
      upstream,
      mask: new Mask(upstream),
      send: (base.protocol === 'https:' ? https : http).request,
      address: { host: bareHost(base.hostname), port: base.port || undefined, agent: await outbound.agentFor(base) },
      // A compressed response could carry a key past the mask.
      headers: { ...credentials, host: base.host, 'accept-encoding': 'identity' },
    };
  }
  return {
    lacks({ protocol }) {
      if (links[PROVIDER_OF[protocol]]) return undefined;
      const { keyVariables, urlVariables } = PROVIDERS[PROVIDER_OF[protocol]];
      return (
        `The agent speaks ${PROTOCOLS[protocol].title}, and no upstream is set for that. Vacant does not translate ` +
        `between protocols: set ${Object.keys(keyVariables)[0]} or ${urlVariables[0]}, or pass --upstream.`
      );
    },
    answer: (exchange) => relay(exchange, links[PROVIDER_OF[exchange.arrival.route.protocol]]!),
  };
}

function relay(exchange: OpenExchange, { upstream, mask, send, address, headers }: Link): void {
  const { request, route, target } = exchange.arrival;
  const { origin } = upstream.base;
  exchange.upstream = origin;
  const outgoing = send({
    host: address.host,
    port: address.port,
    agent: address.agent,
    method: request.method,
    path: upstreamPath(upstream, PROVIDER_OF[route.protocol], target),
    headers: headersForUpstream(request.headers, headers),
  });
  let responded = false;
  outgoing.on('response', (incoming) => {
    responded = true;
    if (incoming.statusCode! >= 200 && incoming.statusCode! < 300) stream(exchange, incoming, mask);
    else void reject(exchange, incoming, mask);
  });
  outgoing.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (responded) return;
    const told = `Vacant could not reach the upstream (${code ?? 'no response'}).`;
    exchange.fail(502, 'unreachable', told, `${origin} did not answer: ${message || code}`);
  });
  exchange.onCancel = () => outgoing.destroy();
  exchange.readRequest(outgoing);
  // A connection that was answered halfway through its request must not be used again.
  request.on('end', () => (exchange.over ? outgoing.destroy() : outgoing.end()));
}

function stream(exchange: OpenExchange, incoming: IncomingMessage, mask: Mask): void {
  if (exchange.over) return;
  const { response } = exchange.arrival;
  exchange.head(incoming.statusCode!, headersForAgent(incoming.headers, mask));
  // Clients time the wait for headers, and a model may think long after sending them. Usually a chunk takes them along.
  const flushHeaders = setImmediate(() => exchange.over || response.flushHeaders());
  let held: Buffer[] = [];
  let due = false;
  const pass = (): void => {
    if (!due) return;
    due = false;
    const [ready, tail] = mask.chunk(held.length === 1 ? held[0]! : Buffer.concat(held));
    held = tail.length > 0 ? [tail] : [];
    if (ready.length > 0) clearImmediate(flushHeaders);
    exchange.write(ready, incoming);
  };
  // The events of one socket read go on together, in the same turn of the event loop.
  incoming.on('data', (chunk: Buffer) => {
    held.push(chunk);
    if (!due) process.nextTick(pass);
    due = true;
  });
  incoming.on('end', () => {
    pass();
    for (const tail of held) exchange.write(tail, incoming);
    exchange.end('answered');
  });
  incoming.on('error', () => {
    pass();
    exchange.end('broken', `${exchange.upstream} broke off its response.`);
  });
}

/** An error is read whole before the agent sees it, since errors quote keys and addresses. */
async function reject(exchange: OpenExchange, incoming: IncomingMessage, mask: Mask): Promise<void> {
  const status = incoming.statusCode!;
  const raw = await readLimited(incoming, MAX_ERROR_BYTES);
  if (!raw) incoming.destroy();
  const answered = `${exchange.upstream} answered ${status}`;
  if (status < 400 || status > 599) {
    const place = URL.parse(incoming.headers.location ?? '', exchange.upstream!);
    const fault = `${answered}, a redirect to ${place?.origin}${place?.pathname}. If that is right, pass it as --upstream.`;
    return exchange.fail(502, 'rejected', 'The upstream sent a redirect, which Vacant does not follow.', fault);
  }
  const decoded = raw && decodeBody(raw, incoming.headers['content-encoding'], MAX_ERROR_BYTES);
  if (!decoded) return exchange.fail(status, 'rejected', `The upstream answered ${status}.`, `${answered}.`);

  const body = mask.error(decoded);
  const said = messageIn(body.toString());
  const { route } = exchange.arrival;
  // A missing model is also a 404, but then the message says so.
  if ([404, 405, 501].includes(status) && route.purpose === 'call' && !/model(?!s\/)/i.test(said)) {
    const lack = `It may not speak ${PROTOCOLS[route.protocol].title}, and Vacant does not translate between protocols.`;
    return exchange.fail(status, 'rejected', `The upstream answered ${status}. ${lack}`, `${answered}. ${lack}`);
  }
  const { 'content-encoding': _, ...headers } = headersForAgent(incoming.headers, mask);
  exchange.answer(status, headers, body, 'rejected', said ? `${answered}: ${said}` : `${answered}.`);
}

function messageIn(body: string): string {
  const parsed: Wire = parseShallow(body);
  const { error, message } = (Array.isArray(parsed) ? parsed[0] : parsed) ?? {};
  const said = stringOf(error?.message) ?? stringOf(error) ?? stringOf(message) ?? body;
  return said.replace(/\s+/g, ' ').trim().slice(0, MAX_FAULT_LENGTH);
}
