import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { modelRoute } from '../protocols/model-route.ts';
import { sendError } from '../protocols/send-json.ts';
import { takeHook } from './hooks.ts';
import type { Ledger } from './ledger.ts';
import { type Arrival, OpenExchange, type Source } from './open-exchange.ts';
import { HOOK_PATH, PROBE_PATH } from './own-paths.ts';
import type { Recorder } from './recorder.ts';
import type { Blocked } from './records.ts';
import type { RunToken } from './run-token.ts';
import { ASK_FOR_LOGIN, refuseConnection, type Tunnels } from './tunnels.ts';

export interface Parts {
  token: RunToken;
  ledger: Ledger;
  recorder: Recorder;
  source: Source;
  tunnels: Tunnels;
  /** Whether a call must wait until the tokens of earlier ones are counted. */
  countsTokens: boolean;
}

/** Decides what becomes of each request. */
export function onRequest(parts: Parts, request: IncomingMessage, response: ServerResponse): void {
  const { token, ledger, source } = parts;
  const { method = '', headers } = request;
  let url = request.url ?? '';
  if (!url.startsWith('/')) {
    const whole = URL.parse(url);
    // A client that ignores NO_PROXY asks us to forward its call to ourselves.
    if (whole?.host !== `127.0.0.1:${request.socket.localPort}`) return void forward(parts, request, response, whole);
    url = whole.pathname + whole.search;
  }
  const { path, target, key } = splitTarget(url);
  const refuse = (status: number, reason: Blocked['reason'], message: string): void => {
    ledger.block(reason, `${method} ${path.replaceAll(token.text, 'TOKEN')}`);
    sendError(response, status, 'vacant_error', message);
  };

  if (path === PROBE_PATH) return void response.writeHead(204).end();
  if (method === 'POST' && path.startsWith(HOOK_PATH)) {
    const [given, ...name] = path.slice(HOOK_PATH.length).split('/');
    if (token.is(given)) return void takeHook(request, response, name.join('/'), ledger);
  }
  if (!token.isKeyIn(headers) && !token.is(key)) {
    return void refuse(401, 'no_token', "This proxy takes only the run's token, which is in the usual key variables.");
  }
  // Codex falls back to HTTP on exactly this status.
  if (headers.upgrade?.toLowerCase() === 'websocket') {
    return void refuse(426, 'websocket', 'Vacant does not relay WebSockets. Use HTTP.');
  }
  const route = /^[!-~]+$/.test(target) ? modelRoute(method, path, headers) : undefined;
  if (!route) return void refuse(404, 'not_a_model_path', `Vacant relays model calls only, not ${method} ${path}.`);
  const lack = source.lacks(route);
  if (lack) return void refuse(400, 'no_upstream', lack);

  const arrival = { request, response, route, target };
  if (parts.countsTokens) void parts.recorder.settle().then(() => request.destroyed || admit(parts, arrival));
  else admit(parts, arrival);
}

function admit({ ledger, recorder, source }: Parts, arrival: Arrival): void {
  const { response, route, target } = arrival;
  if (recorder.failure)
    return void sendError(response, 507, 'vacant_error', 'Vacant cannot record, so it relays nothing.');
  const spent = route.purpose === 'call' && ledger.admit(`POST ${target}`);
  // Not 429, which clients retry.
  if (spent) sendError(response, 402, 'vacant_error', `The run's --${spent.replace('_', '-')} budget is spent.`);
  else source.answer(new OpenExchange(arrival, ledger, recorder));
}

/** Takes Gemini's `key` out of the query, and leaves the rest as it was written. */
function splitTarget(url: string): { path: string; target: string; key?: string } {
  const mark = url.indexOf('?');
  if (mark < 0) return { path: url, target: url };
  const [path, fields] = [url.slice(0, mark), url.slice(mark + 1).split('&')];
  const query = fields.filter((field) => !field.startsWith('key=')).join('&');
  const key = fields.find((field) => field.startsWith('key='))?.slice('key='.length);
  return { path, target: query ? `${path}?${query}` : path, key };
}

function forward(
  { token, ledger, tunnels }: Parts,
  request: IncomingMessage,
  response: ServerResponse,
  url: URL | null,
): void {
  if (url?.protocol === 'http:' && token.isLoginIn(request.headers))
    return void tunnels.forward(request, response, url);
  ledger.block('no_token', `${request.method} ${url?.host ?? ''}`);
  response.writeHead(407, { 'proxy-authenticate': ASK_FOR_LOGIN }).end();
}

export function onConnect(parts: Parts, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  socket.on('error', () => socket.destroy());
  if (parts.token.isLoginIn(request.headers)) return void parts.tunnels.connect(request, socket, head);
  parts.ledger.block('no_token', `CONNECT ${request.url}`);
  refuseConnection(socket, 407, `proxy-authenticate: ${ASK_FOR_LOGIN}\r\n`);
}
