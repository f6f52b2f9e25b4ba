import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import {
  type Protocol,
  type RequestContent,
  type ResponseContent,
  stringOf,
  type Wire,
} from '../protocols/protocol.ts';
import { decodeBody, isEncoded } from './decode-body.ts';

/** The most of a request, a whole response or one streamed event that is held for reading. */
export const MAX_INSPECTED_BYTES = 32 << 20;

/** A copy of a body, given up once it passes the limit. */
export class LimitedCopy {
  #chunks: Uint8Array[] | undefined = [];
  #bytes = 0;

  add(chunk: Uint8Array): void {
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_INSPECTED_BYTES) this.#chunks = undefined;
    this.#chunks?.push(Buffer.from(chunk));
  }

  text(encoding: string | null): string | undefined {
    return this.#chunks && decodeBody(Buffer.concat(this.#chunks), encoding, MAX_INSPECTED_BYTES)?.toString();
  }
}

export function inspectRequest(
  protocol: Protocol,
  text: string | undefined,
): (RequestContent & { model: string | null }) | undefined {
  try {
    const body = JSON.parse(text ?? '');
    return { ...protocol.readRequest(body), model: stringOf(body.model) };
  } catch {
    return undefined;
  }
}

/** Reads a response as it arrives. A stream of events is read in flat memory, however long it is. */
export class ResponseInspector {
  readonly #protocol: Protocol;
  readonly #encoding: string | null;
  readonly #streamed: boolean;
  readonly #copy = new LimitedCopy();
  readonly #decoder = new StringDecoder();
  readonly #content: ResponseContent = {
    model: null,
    input_tokens: null,
    output_tokens: null,
    finished: false,
    calls: new Map(),
  };
  readonly #events = createParser({
    maxBufferSize: MAX_INSPECTED_BYTES,
    onEvent: ({ data }) => this.#read(data),
    onError: ({ type }) => {
      this.#overflowed ||= type === 'max-buffer-size-exceeded';
    },
  });
  #understood = false;
  #overflowed = false;

  constructor(protocol: Protocol, type: string | null, encoding: string | null) {
    this.#protocol = protocol;
    this.#encoding = encoding;
    this.#streamed = /event-stream/i.test(type ?? '');
  }

  add(chunk: Buffer): void {
    if (this.#streamed && !isEncoded(this.#encoding)) this.#feed(this.#decoder.write(chunk));
    else this.#copy.add(chunk);
  }

  /** Undefined when the response could not be read. */
  finish(): ResponseContent | undefined {
    const rest = !this.#streamed || isEncoded(this.#encoding) ? (this.#copy.text(this.#encoding) ?? '') : '';
    // Some servers stream under another content type.
    if (/^\s*[[{]/.test(rest)) this.#read(rest);
    else this.#feed(`${rest}\n\n`);
    return this.#understood && !this.#overflowed ? this.#content : undefined;
  }

  #feed(text: string): void {
    if (!this.#overflowed) this.#events.feed(text);
  }

  #read(json: string): void {
    if (json === '[DONE]') return;
    try {
      const value: Wire = JSON.parse(json);
      for (const event of Array.isArray(value) ? value : [value]) this.#protocol.readResponse(event, this.#content);
      this.#understood = true;
    } catch {
      // What cannot be read is still relayed and stored.
    }
  }
}
