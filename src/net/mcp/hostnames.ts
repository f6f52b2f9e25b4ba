import { isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];
const WILDCARDS = ['0.0.0.0', '[::]'];

/** The names besides loopback's that a request to this server may carry. None, if only this machine can reach it. */
export function outsideHostnames(host: string, publicUrl: string | undefined): string[] {
  const bound = spelled(host);
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  const names = WILDCARDS.includes(bound) ? [bound, ...[hostname(), ...addresses].map(spelled)] : [bound];
  if (publicUrl !== undefined) names.push(new URL(publicUrl).hostname);
  return names.filter((name) => !LOOPBACK.includes(name));
}

function spelled(host: string): string {
  return isIPv6(host) ? `[${host}]` : host.toLowerCase();
}
