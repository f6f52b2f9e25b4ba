import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { connect, type Socket } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import { VacantError } from '../../log/vacant-error.ts';
import type { Environment } from './providers.ts';

/** Connections from the proxy to the outside, through the user's own HTTP proxy where one is set. */
export interface Outbound {
  /** Keeps connections to that origin open between calls. */
  agentFor(url: URL): Promise<http.Agent>;
  connect(host: string, port: number): Promise<Socket>;
  close(): void;
}

export const bareHost = (hostname: string): string => hostname.replace(/^\[|\]$/g, '');

export function openOutbound(env: Environment): Outbound {
  const agents: http.Agent[] = [];
  // The timeout closes unused connections, before servers do. It does not limit a call.
  const pooling = { keepAlive: true, noDelay: true, timeout: 4000 };
  return {
    async agentFor(url) {
      const proxy = proxyFor(url, env);
      const agent = proxy
        ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { keepAlive: true })
        : new (url.protocol === 'https:' ? https : http).Agent(pooling);
      agents.push(agent);
      return agent;
    },
    async connect(host, port) {
      const proxy = proxyFor(new URL(`${port === 80 ? 'http' : 'https'}://${host}:${port}`), env);
      if (proxy) return connectThrough(proxy, `${host}:${port}`);
      const socket = connect({ host: bareHost(host), port, noDelay: true, allowHalfOpen: true });
      await once(socket, 'connect');
      return socket;
    },
    close() {
      for (const agent of agents) agent.destroy();
    },
  };
}

async function connectThrough(proxy: URL, target: string): Promise<Socket> {
  const { auth, ...address } = urlToHttpOptions(proxy);
  const headers = {
    host: target,
    ...(auth && { 'proxy-authorization': `Basic ${Buffer.from(auth).toString('base64')}` }),
  };
  const options = { ...address, method: 'CONNECT', path: target, headers, agent: false };
  const request = (proxy.protocol === 'https:' ? https : http).request(options).end();
  const [{ statusCode }, socket, head] = (await once(request, 'connect')) as [http.IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`the HTTP proxy answered ${statusCode}`);
  }
  socket.unshift(head);
  return socket;
}

/** Follows curl's reading of the proxy variables, but a model on this machine is never reached through a proxy. */
export function proxyFor(url: URL, env: Environment): URL | undefined {
  const variable = (name: string): string | undefined => (env[name] || env[name.toUpperCase()])?.trim();
  const name = [`${url.protocol.slice(0, -1)}_proxy`, 'all_proxy'].find(variable);
  if (!name || /^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname)) return undefined;
  const host = bareHost(url.hostname);
  const hostAndPort = `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
  const exempt = (variable('no_proxy') ?? '')
    .toLowerCase()
    .split(/[,\s]+/)
    .map((entry) => entry.replace(/^\*?\./, ''))
    .some((entry) => entry === '*' || [host, hostAndPort].some((own) => `.${own}`.endsWith(`.${entry}`)));
  if (exempt) return undefined;
  const value = variable(name)!;
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  throw new VacantError('bad_proxy', `${name.toUpperCase()} must name an http:// or https:// proxy.`, 'usage');
}
