import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { VacantError } from '../log/vacant-error.ts';

/** Any port passes, so that a forwarded one works. A rebound DNS name does not. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export const SECURITY_HEADERS = {
  // Plot puts a style element in each chart.
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** Another site may link to the page, and do nothing else. */
export function checkCaller({ headers, url }: IncomingMessage): void {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  const isOwnOrigin = origin === undefined || origin === `http://${host}`;
  if (LOOPBACK_HOST.test(host) && isOwnOrigin && (url === '/' || site === 'none' || site === 'same-origin')) return;
  throw new VacantError('foreign_caller', 'The dashboard answers only its own page, at a loopback address.');
}

export function checkToken({ headers }: IncomingMessage, token: string): void {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (timingSafeEqual(digest(headers.authorization ?? ''), digest(`Bearer ${token}`))) return;
  throw new VacantError('no_token', 'This needs the token. Open the address that `vacant dashboard` printed.');
}
