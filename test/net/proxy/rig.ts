import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../../src/net/listen-on-loopback.ts';
import { startProxy } from '../../../src/net/proxy/proxy.ts';
import { findUpstreams } from '../../../src/net/proxy/upstreams.ts';
import { startScriptedModel } from '../../../src/net/scripted-model/scripted-model.ts';
import { temporaryFolder } from '../../support/index.ts';

export const KEY = 'sk-real-0123456789abcdefghijklmnop';
export const KEYS = { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, GEMINI_API_KEY: KEY };
export const CHAT = '/v1/chat/completions';
export const SSE = { 'content-type': 'text/event-stream' };

/** The URL of a server that lasts until the test ends. */
export async function serve(handler, server = createServer(handler)) {
  onTestFinished(() => void server.close().closeAllConnections?.());
  return `http://127.0.0.1:${await listenOnLoopback(server)}`;
}

export async function scripted(script) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  return model;
}

/** A proxy for `upstream`, with a bare client that holds its token. */
export async function proxyTo(upstream, options = {}) {
  const bodies = join(temporaryFolder(), 'bodies');
  const source = options.source ?? { upstreams: findUpstreams(KEYS, upstream) };
  const proxy = await startProxy({ bodies, env: {}, ...options, source });
  onTestFinished(() => proxy.close());

  async function open(path = CHAT, body = '{}', { method = 'POST', headers = {} } = {}) {
    const all = { authorization: `Bearer ${proxy.token}`, ...headers };
    const outgoing = request({ host: '127.0.0.1', port: proxy.port, path, method, headers: all, agent: false });
    const [response] = await once(outgoing.end(method === 'GET' ? undefined : body), 'response');
    return response;
  }

  async function send(...args) {
    const response = await open(...args);
    return { status: response.statusCode, headers: response.headers, text: String(await buffer(response)) };
  }

  return { ...proxy, bodies, open, send };
}
