import { once } from 'node:events';
import { connect } from 'node:net';
import { VacantError } from '../../log/vacant-error.ts';
import { type Upstreams, upstreamOrigins } from '../../net/proxy/upstreams.ts';

const LOCAL = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;
const PATIENCE_MS = 1000;

/** Only a local server is tried: a remote one may lie behind a proxy, and would cost each run a round trip. */
async function isSwitchedOff(origin: string): Promise<boolean> {
  const { hostname, port, protocol } = new URL(origin);
  if (!LOCAL.test(hostname)) return false;
  const socket = connect(Number(port || (protocol === 'https:' ? 443 : 80)), hostname.replace(/[[\]]/g, ''));
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(PATIENCE_MS) });
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ECONNREFUSED';
  } finally {
    socket.destroy();
  }
}

/** Stops a run whose every model server is known to be down. */
export async function requireUpstream(upstreams: Upstreams): Promise<void> {
  const origins = upstreamOrigins(upstreams);
  if (origins.length === 0 || (await Promise.all(origins.map(isSwitchedOff))).includes(false)) return;
  const remedy = 'Start the model server, or name another with --upstream URL.';
  throw new VacantError('upstream_failed', `Nothing listens at ${origins.join(' or ')}. ${remedy}`);
}
