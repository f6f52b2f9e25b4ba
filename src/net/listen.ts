import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { VacantError } from '../log/vacant-error.ts';

const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)(?::\d+)?$/i;

/** For an address, or a URL's authority. */
export function isLoopback(host: string): boolean {
  return LOOPBACK_HOST.test(host);
}

/** For a server on loopback. A web page can point its own domain at 127.0.0.1, but its requests still carry that domain. */
export function isMisdirected({ headers: { host = '' } }: IncomingMessage, publicUrl: string | undefined): boolean {
  return !isLoopback(host) && (publicUrl === undefined || host !== new URL(publicUrl).host);
}

/** Resolves to the bound address, with `authority` as a URL spells it. */
export async function listen(server: Server, host: string, port: number): Promise<AddressInfo & { authority: string }> {
  // Node takes an empty address, as from an unset shell variable, to mean every address.
  await once(server.listen(port, host || '127.0.0.1'), 'listening').catch((error) => {
    throw cannotListen(error, host, port);
  });
  const bound = server.address() as AddressInfo;
  return { ...bound, authority: `${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}` };
}

function cannotListen({ code }: NodeJS.ErrnoException, host: string, port: number): VacantError {
  if (code === 'EADDRINUSE') {
    return new VacantError('port_in_use', `Port ${port} of ${host} is in use. Choose another, or --port 0 for any.`);
  }
  const advice = code === 'EACCES' ? 'Choose a port above 1023' : "Give --host one of this machine's addresses";
  return new VacantError('cannot_listen', `Cannot listen on ${host}, port ${port} (${code}). ${advice}.`);
}
