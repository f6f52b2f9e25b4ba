import type { Environment, ProviderName } from '../../net/proxy/providers.ts';
import { startProxy } from '../../net/proxy/proxy.ts';
import type { Upstreams } from '../../net/proxy/upstreams.ts';
import { makeScratch, remove } from '../fence/scratch.ts';
import { withTimeLimit } from '../run/capture.ts';
import { providersOf } from './agent-upstreams.ts';

export interface UpstreamProbe {
  provider: ProviderName;
  origin: string;
  /** The upstream's answer to a request for its models; `null` when there was none. */
  status: number | null;
  fault: string | null;
}

const TIME_LIMIT_MS = 15_000;

const LISTINGS: Record<ProviderName, { path: string; headers(token: string): Record<string, string> }> = {
  openai: { path: '/v1/models', headers: (token) => ({ authorization: `Bearer ${token}` }) },
  anthropic: { path: '/v1/models', headers: (token) => ({ 'x-api-key': token, 'anthropic-version': '2023-06-01' }) },
  gemini: { path: '/v1beta/models', headers: (token) => ({ 'x-goog-api-key': token }) },
};

/** Lists each upstream's models, which costs nothing, by the same way out that an agent's calls take. */
export function probeUpstreams(upstreams: Upstreams, env: Environment, signal: AbortSignal): Promise<UpstreamProbe[]> {
  async function probe(provider: ProviderName): Promise<UpstreamProbe> {
    const { origin } = upstreams[provider]!.base;
    const bodies = await makeScratch();
    const proxy = await startProxy({ source: { upstreams }, bodies, env });
    try {
      const { path, headers } = LISTINGS[provider];
      await withTimeLimit(TIME_LIMIT_MS, [signal], (limit) =>
        fetch(proxy.url + path, { headers: headers(proxy.token), redirect: 'manual', signal: limit })
          .then((response) => response.arrayBuffer())
          // The proxy's record says what went wrong.
          .catch(() => {}),
      );
      const lookup = (await proxy.drain()).find((record) => record.kind === 'lookup');
      if (lookup?.kind !== 'lookup' || lookup.outcome === 'cancelled') {
        return { provider, origin, status: null, fault: `${origin} did not answer in ${TIME_LIMIT_MS / 1000} s.` };
      }
      const status = lookup.outcome === 'unreachable' ? null : lookup.status;
      // Many servers answer model calls and list nothing.
      return { provider, origin, status, fault: status === 404 || status === 405 ? null : lookup.fault };
    } finally {
      await proxy.close();
      await remove(bodies);
    }
  }
  return Promise.all(providersOf(upstreams).map(probe));
}
