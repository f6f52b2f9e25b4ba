import type { Wire } from '../protocols/protocol.ts';
import { parseShallow } from './parse-shallow.ts';
import type { Upstream } from './upstreams.ts';

/** Shorter keys are placeholders for local servers, such as `sk-no-key-required`, which a model may well write. */
const MIN_REAL_KEY = 20;

/** A key such as `1` or `none` hides nothing, and masking it would spoil headers and JSON. */
const MIN_MASKED_KEY = 6;

/** A whole JSON response, or the data of one event. */
const MESSAGE = /^\s*\{[\s\S]*|(?<=(?:^|\n)data:)[^\n]*/g;
const NOTHING = Buffer.alloc(0);

/** Overwrites secrets with asterisks. Lengths stay, so that Content-Length stays true. */
export class Mask {
  readonly #keys: Buffer[];
  readonly #secrets: Buffer[];
  /** The secrets in an error, where a match in the middle of a word is a coincidence. */
  readonly #words: RegExp;

  constructor({ base, keys }: Upstream) {
    const secrets = [...keys.filter((key) => key.length >= MIN_MASKED_KEY), base.host, base.hostname];
    const real = keys.filter((key) => key.length >= MIN_REAL_KEY);
    this.#keys = real.map((key) => Buffer.from(key));
    this.#secrets = secrets.map((secret) => Buffer.from(secret));
    const patterns = secrets.map((secret) => {
      const literal = secret.replace(/\W/g, '\\$&').replaceAll('\\/', '\\\\?/');
      return real.includes(secret) ? literal : `(?<![a-z0-9_])${literal}(?![a-z0-9_])`;
    });
    this.#words = new RegExp(patterns.join('|'), 'gi');
  }

  /** Hides the keys and the address in a header or an error. */
  text(text: string): string {
    return text.replace(this.#words, (secret) => '*'.repeat(secret.length));
  }

  error(body: Buffer): Buffer {
    return Buffer.from(this.text(body.toString('latin1')), 'latin1');
  }

  /**
   * For a successful response, which is the model's own words: it hides keys anywhere, and the address only in an
   * error event. Returns what can be sent, and a tail that may be the start of a key and waits for the next chunk.
   */
  chunk(chunk: Buffer): [ready: Buffer, tail: Buffer] {
    const suspect = this.#secrets.some((secret) => chunk.includes(secret));
    const masked = suspect ? this.#inErrorEvents(chunk) : chunk;
    let tail = 0;
    for (const key of this.#keys) {
      for (let at = suspect ? masked.indexOf(key) : -1; at >= 0; at = masked.indexOf(key, at)) {
        masked.fill('*', at, at + key.length);
      }
      tail = Math.max(tail, overlap(masked, key));
    }
    return tail === 0 ? [masked, NOTHING] : [masked.subarray(0, -tail), masked.subarray(-tail)];
  }

  #inErrorEvents(chunk: Buffer): Buffer {
    const text = chunk.toString('latin1').replace(MESSAGE, (json) => (isError(json) ? this.text(json) : json));
    return Buffer.from(text, 'latin1');
  }
}

function isError(json: string): boolean {
  const event: Wire = parseShallow(json);
  if (event === undefined) return /^\s*\{\s*("type"\s*:\s*)?"error"/.test(json);
  return Boolean(event?.error ?? event?.response?.error) || event?.type === 'error';
}

/** The length of the longest end of `chunk` with which `key` starts. */
function overlap(chunk: Buffer, key: Buffer): number {
  for (let at = Math.max(0, chunk.length - key.length + 1); at < chunk.length; at++) {
    if (chunk[at] === key[0] && key.compare(chunk, at, chunk.length, 0, chunk.length - at) === 0) {
      return chunk.length - at;
    }
  }
  return 0;
}
