import { randomUUID, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { hostHeaderValidation, originValidation, toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  isLegacyRequest,
  localhostAllowedHostnames,
  type McpServer,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { digestOf } from '../../engine/digest.ts';
import { readBody, reply } from '../http-body.ts';
import type { Access } from './tool.ts';

/** Clients seldom end their sessions, so past this the one that was idle longest goes. */
const MAX_SESSIONS = 1000;
const MAX_BODY_BYTES = 4 * 1024 * 1024;

export interface McpHttpOptions {
  /** Who sends `Authorization: Bearer <token>` is trusted. Without a token nobody is. */
  token?: string;
  /** Names besides loopback's by which clients reach the server. With any, only trusted clients may lend a model. */
  hostnames?: readonly string[];
}

export interface McpEndpoint {
  handle(request: IncomingMessage, response: ServerResponse): void;
  close(): Promise<void>;
}

/** Streamable HTTP for both revisions, behind the SDK's guards against DNS rebinding and foreign pages. */
export function mcpOverHttp(serverFor: (access: Access) => McpServer, options: McpHttpOptions = {}): McpEndpoint {
  const { token, hostnames = [] } = options;
  const allowed = [...localhostAllowedHostnames(), ...hostnames];
  const guards = [hostHeaderValidation(allowed), originValidation(allowed)];
  // Two of everything, so that a session opened with the token cannot be continued without it.
  const open = bothRevisions(() => serverFor({ trusted: false, mayLend: hostnames.length === 0 }));
  const trusted = bothRevisions(() => serverFor({ trusted: true, mayLend: true }));
  return {
    handle(request, response) {
      if (!guards.every((guard) => guard(request, response))) return;
      const { authorization } = request.headers;
      if (authorization === undefined || token === undefined) return open.handle(request, response);
      if (isSameSecret(authorization.replace(/^bearer +/i, ''), token)) return trusted.handle(request, response);
      response.setHeader('www-authenticate', 'Bearer error="invalid_token"');
      reply(response, 401, rpcError('The token is wrong.'));
    },
    async close() {
      await Promise.all([open.close(), trusted.close()]);
    },
  };
}

/** 2026-07-28 is stateless. A 2025 client answers a sampling request in a POST of its own, so it needs a session. */
function bothRevisions(createServer: () => McpServer): McpEndpoint {
  const modern = createMcpHandler(createServer, { legacy: 'reject' });
  const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();

  async function openSession(request: Request): Promise<Response> {
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized(id) {
        sessions.set(id, transport);
        if (sessions.size > MAX_SESSIONS) void sessions.values().next().value!.close();
      },
    });
    transport.onclose = () => sessions.delete(transport.sessionId!);
    await createServer().connect(transport);
    return transport.handleRequest(request);
  }

  async function fetch(request: Request): Promise<Response> {
    if (!(await isLegacyRequest(request))) return modern.fetch(request);
    const id = request.headers.get('mcp-session-id');
    if (id === null) return openSession(request);
    const transport = sessions.get(id);
    if (transport === undefined) return Response.json(rpcError('No such session. Initialize again.'), { status: 404 });
    sessions.delete(id);
    sessions.set(id, transport);
    return transport.handleRequest(request);
  }

  const handleWhole = toNodeHandler({ fetch });

  /** The SDK hangs up on a body that is too long, so it is given only those that fit. */
  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await readBody(request, MAX_BODY_BYTES);
    if (body === undefined) {
      return reply(response, 413, rpcError(`request_too_large: A request may hold ${MAX_BODY_BYTES} bytes.`));
    }
    const { method, url, headers } = request;
    await handleWhole(Object.assign(Readable.from([body]), { method, url, headers }), response);
  }

  return {
    handle: (request, response) => void handle(request, response).catch(() => response.destroy()),
    async close() {
      await Promise.all([modern.close(), ...Array.from(sessions.values(), (transport) => transport.close())]);
    },
  };
}

function isSameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(a)), Buffer.from(digestOf(b)));
}

function rpcError(message: string): object {
  return { jsonrpc: '2.0', id: null, error: { code: -32001, message } };
}
