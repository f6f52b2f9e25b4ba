import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { Mask } from './mask.ts';

/** Where clients put a key. */
export const CREDENTIAL_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key'];

export const CONNECTION_HEADERS = [
  'connection',
  'expect',
  'keep-alive',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'upgrade',
  'http2-settings',
];

/** An override would turn a model path into another operation on the user's account. */
const OVERRIDES = ['x-http-method-override', 'x-http-method', 'x-method-override', 'x-original-url', 'x-rewrite-url'];

const NOT_FORWARDED = new Set([...CREDENTIAL_HEADERS, ...CONNECTION_HEADERS, ...OVERRIDES, 'cookie']);

/** What clients act on. The rest can name the user's account or the server. */
const RETURNED =
  /^(content-(type|length|encoding)|cache-control|retry-after(-ms)?|x-should-retry|(x-)?request-id|(x|anthropic)-ratelimit-.+|openai-model|x-codex-.+|x-reasoning-included)$/;

export function headersForUpstream(headers: IncomingHttpHeaders, own: OutgoingHttpHeaders): OutgoingHttpHeaders {
  const forwarded: OutgoingHttpHeaders = {};
  for (const name in headers) if (!NOT_FORWARDED.has(name)) forwarded[name] = headers[name];
  return Object.assign(forwarded, own);
}

export function headersForAgent(headers: IncomingHttpHeaders, mask: Mask): OutgoingHttpHeaders {
  const returned: OutgoingHttpHeaders = {};
  for (const name in headers) {
    if (!RETURNED.test(name)) continue;
    returned[name] = name === 'content-length' ? headers[name] : mask.text(String(headers[name]));
  }
  return returned;
}
