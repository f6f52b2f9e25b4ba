import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { JsonRpcTransportHandler, ServerCallContext } from '@a2a-js/sdk/server';
import type { Vacant } from '../../engine/state.ts';
import type { Signer } from '../../log/crypto.ts';
import type { CallHandler } from '../calls/call-handler.ts';
import { readBody, reply } from '../http-body.ts';
import { isLoopback, isMisdirected, listen } from '../listen.ts';
import { A2A_VERSIONS, agentCard, withLegacyFields } from './agent-card.ts';
import { messageHandler } from './message-handler.ts';
import { CARD_PATH, ERROR_CODE_KEY, MAX_BODY_BYTES, parseOrUndefined } from './wire.ts';

export interface A2aServerOptions {
  handler: CallHandler;
  /** The vacant as it is now, and its key, for the card. */
  vacant: () => Vacant;
  signer: Signer;
  /** By default a free port of 127.0.0.1. */
  host?: string;
  port?: number;
  /** Where callers reach it, if that is not where it listens. */
  publicUrl?: string;
  /** More paths, such as `/mcp`. */
  routes?: Record<string, RequestListener>;
  onError?: (error: unknown) => void;
}

export interface A2aServer {
  url: string;
  port: number;
  /** Stops listening, lets the calls in flight finish, and closes the handler. */
  close(): Promise<void>;
}

const WILDCARDS = ['0.0.0.0', '::'];

export async function startA2aServer(options: A2aServerOptions): Promise<A2aServer> {
  const { handler, vacant, signer, host = '127.0.0.1', port = 0, publicUrl, routes = {}, onError = () => {} } = options;
  const answerRpc = rpcListener({ handler, defaultCapability: () => vacant().profile.capabilities[0], onError });

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url!.split('?', 1)[0]!;
    if (Object.hasOwn(routes, path)) return routes[path]!(request, response);
    if (!isWide && isMisdirected(request, publicUrl)) {
      return refuse(
        response,
        403,
        'wrong_host',
        'This server answers to localhost. Behind a proxy, give it --public-url.',
      );
    }
    if (request.method === 'POST' && path === '/') return answerRpc(request, response);
    if (request.method !== 'GET' || path !== CARD_PATH) {
      return refuse(response, 404, 'no_such_route', `A vacant serves POST / and GET ${CARD_PATH}.`);
    }
    const address = publicUrl ?? (WILDCARDS.includes(bound.address) ? `http://${request.headers.host}` : url);
    const card = agentCard(vacant(), address, signer);
    response.setHeader('vary', 'A2A-Version');
    reply(response, 200, request.headers['a2a-version'] === '1.0' ? card : withLegacyFields(card, address));
  }

  const server = createServer((request, response) =>
    route(request, response).catch((error) => {
      if (!request.errored) onError(error);
      if (response.headersSent) response.destroy();
      else refuse(response, 500, 'internal', 'The vacant failed.', -32603);
    }),
  );
  const bound = await listen(server, host, port);
  const { authority } = bound;
  const isWide = !isLoopback(authority);
  const url = `http://${authority}`;
  return {
    url,
    port: bound.port,
    async close() {
      server.close();
      await handler.close();
      // The last answers reach their sockets a turn of the event loop after they are logged.
      await new Promise(setImmediate);
      server.closeIdleConnections();
      setTimeout(() => server.closeAllConnections(), 1000).unref();
    },
  };
}

function rpcListener(
  options: Parameters<typeof messageHandler>[0],
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const operations = messageHandler(options);
  const current = new JsonRpcTransportHandler(operations);
  const legacy = new LegacyJsonRpcTransportHandler(operations);
  return async (request, response) => {
    const { headers } = request;
    if (!/^application\/(?:a2a\+)?json\b/i.test(headers['content-type'] ?? '')) {
      return refuse(response, 415, 'not_json', 'Send Content-Type: application/json.');
    }
    const version = headers['a2a-version'];
    if (version && !A2A_VERSIONS.includes(String(version))) {
      return refuse(response, 400, 'unknown_version', `This server speaks A2A ${A2A_VERSIONS.join(' and ')}.`, -32009);
    }
    const body = await readBody(request, MAX_BODY_BYTES);
    if (body === undefined) {
      return refuse(response, 413, 'request_too_large', `A request may hold ${MAX_BODY_BYTES} bytes.`);
    }
    const rpc = parseOrUndefined(body.toString()) as Record<string, unknown> | undefined;
    if (rpc === undefined) return refuse(response, 400, 'not_json', 'The body is not JSON.', -32700);
    // The two versions share no method name, so a request made by hand needs no header.
    const transport = typeof rpc?.method === 'string' && rpc.method.includes('/') ? legacy : current;
    reply(response, 200, await transport.handle(rpc, new ServerCallContext()));
  };
}

function refuse(response: ServerResponse, status: number, name: string, message: string, code = -32600): void {
  const info = { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', metadata: { [ERROR_CODE_KEY]: name } };
  reply(response, status, { jsonrpc: '2.0', id: null, error: { code, message, data: [info] } });
}
