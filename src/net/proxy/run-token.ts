import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { CREDENTIAL_HEADERS } from './headers.ts';

/** What the agent holds in place of a key. It is worth nothing once the proxy has closed. */
export class RunToken {
  readonly text: string;
  readonly #bytes: Buffer;

  constructor(text = `vacant-${randomBytes(24).toString('hex')}`) {
    this.text = text;
    this.#bytes = Buffer.from(text);
  }

  is(candidate: unknown): boolean {
    if (typeof candidate !== 'string') return false;
    const bytes = Buffer.from(candidate);
    return bytes.length === this.#bytes.length && timingSafeEqual(bytes, this.#bytes);
  }

  isKeyIn(headers: IncomingHttpHeaders): boolean {
    return CREDENTIAL_HEADERS.some((name) => this.is((headers[name] as string | undefined)?.replace(/^bearer +/i, '')));
  }

  /** Whether it is the password with which a client logs in to its HTTP proxy. */
  isLoginIn(headers: IncomingHttpHeaders): boolean {
    const login = headers['proxy-authorization']?.replace(/^basic +/i, '') ?? '';
    return this.is(Buffer.from(login, 'base64').toString().split(':')[1]);
  }
}
