import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { CallRequested, VacantId } from '../../engine/events.ts';
import { cite, signEvent, verifyEvent } from '../../engine/format/event-signature.ts';
import { isScore } from '../../engine/rules/calls.ts';
import { acceptsSubstrate } from '../../engine/rules/names.ts';
import { MINUTE_MS } from '../../engine/time.ts';
import type { Signer } from '../../log/crypto.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { contentDigest } from '../../store/content-store.ts';
import { newKey } from '../../store/create-identity.ts';
import type { Signed } from '../../store/logbook.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import type { Answered, CallBook } from './call-book.ts';
import type { Substrate, Work } from './substrate.ts';

export const REQUEST_LIFETIME_MS = 5 * MINUTE_MS;
/** Of a request's text, and of an answer's. */
export const MAX_TEXT_BYTES = 4 * 1024 * 1024;
const MAX_CALLS_IN_FLIGHT = 1024;

export interface CallHandlerOptions {
  /** The event sink. It also dates the events. */
  book: CallBook;
  /** A function picks one for each request, and throws a VacantError to refuse it. */
  substrate: Substrate | ((request: CallRequested) => Substrate);
  prompt?: string;
  /** The key policy: whether this caller may spend a paid substrate. `null` is an unsigned caller. Nobody, by default. */
  maySpend?: (caller: VacantId | null) => boolean;
  /** Lets a work's `latency_ms` pass. By default it is ignored, since real work takes real time. */
  latency?: (latencyMs: number) => unknown;
  /** The next three make the requests of unsigned callers. */
  clock?: () => number;
  nonces?: () => string;
  guest?: Signer;
  /** Hears why a substrate failed. The caller does not, since the reason may name a private address. */
  onError?: (error: unknown) => void;
}

export interface UnsignedCall {
  capability: string;
  text: string;
  /** Answers this call in place of the handler's own. */
  substrate?: Substrate;
  /** The transport vouches that the owner is calling. */
  trusted?: boolean;
}

export interface Exchange extends Answered {
  request: Signed<CallRequested>;
}

/** Takes one vacant's calls, whatever carries them. Every refusal is a VacantError with a stable code. */
export class CallHandler {
  readonly #options: CallHandlerOptions;
  /** By the request's signature. */
  readonly #running = new Map<string, Promise<Exchange>>();
  readonly #stopping = new AbortController();
  #guest: Signer | undefined;
  #guestSeq = 0;
  #closed = false;

  constructor(options: CallHandlerOptions) {
    this.#options = options;
    this.#guest = options.guest;
    // Each call in flight listens to it, and so may its substrate.
    setMaxListeners(0, this.#stopping.signal);
  }

  /**
   * `request` is whatever the caller sent. The same request again joins the running call or gets the stored answer.
   * `since` is the number of blocks in the last checkpoint that the caller has of this vacant's log.
   */
  async call(request: unknown, text: string, since: number = 0): Promise<Exchange> {
    if (!verifyEvent(request, fastestCrypto()) || request.type !== 'call.requested') {
      throw new VacantError('bad_signature', "The request is not a call.requested event with its author's signature.");
    }
    if (request.to !== this.#options.book.id) {
      const message = `The request is for ${request.to}, and this is ${this.#options.book.id}. Check the address.`;
      throw new VacantError('wrong_recipient', message);
    }
    if (!matchesDigest(text, request.content_sha256)) {
      throw new VacantError('content_mismatch', 'The text is not the one whose digest the request signs.');
    }
    const running = this.#running.get(request.sig);
    const exchange = await (running ?? this.#start(request, text, this.#substrateFor(request), request.by));
    const blocks = exchange.checkpoint?.blocks ?? 0;
    if (!Number.isInteger(since) || since < 1 || since >= blocks) return exchange;
    return { ...exchange, growth: this.#options.book.proveGrowth?.(since, blocks) };
  }

  /** Logs the call under a throwaway key that never reviews, so its caller gains no standing. */
  async callUnsigned({ capability, text, substrate, trusted }: UnsignedCall): Promise<Exchange> {
    const { book, clock = Date.now, nonces = randomUUID } = this.#options;
    this.#guest ??= newKey().signer;
    const at = clock();
    const draft: CallRequested = {
      type: 'call.requested',
      by: this.#guest.id,
      seq: this.#guestSeq++,
      at,
      to: book.id,
      capability,
      nonce: nonces(),
      expires_at: at + REQUEST_LIFETIME_MS,
      content_sha256: text === '' ? undefined : contentDigest(text),
      substrate: substrate?.name,
    };
    const request = signEvent(draft, this.#guest);
    return this.#start(request, text, substrate ?? this.#substrateFor(request), trusted ? book.id : null);
  }

  /** Takes no more calls, and waits for those in flight. After the grace their substrates are told to abort. */
  async close(graceMs = 5000): Promise<void> {
    this.#closed = true;
    const timer = setTimeout(() => this.#stopping.abort(), graceMs);
    await Promise.allSettled(this.#running.values());
    clearTimeout(timer);
  }

  #substrateFor(request: CallRequested): Substrate {
    const { substrate } = this.#options;
    if (typeof substrate === 'function') return substrate(request);
    if (request.substrate === undefined || acceptsSubstrate([request.substrate], substrate.name)) return substrate;
    throw new VacantError(
      'substrate_unavailable',
      `This vacant is running on ${substrate.name}, not ${request.substrate}.`,
    );
  }

  #start(
    request: Signed<CallRequested>,
    text: string,
    substrate: Substrate,
    caller: VacantId | null,
  ): Promise<Exchange> {
    checkTextLength(text);
    if (substrate.paid && caller !== this.#options.book.id && !this.#options.maySpend?.(caller)) {
      const who = caller === null ? 'an unsigned caller' : `the unknown key ${caller}`;
      const message = `This vacant's substrate is paid for, and ${who} may not spend it. Its owner can use --allow.`;
      throw new VacantError('not_allowed_to_spend', message);
    }
    if (this.#closed || this.#running.size >= MAX_CALLS_IN_FLIGHT) {
      throw new VacantError('busy', 'This vacant cannot take a call just now. Send the same request again.');
    }
    const running = this.#run(request, text, substrate).finally(() => this.#running.delete(request.sig));
    this.#running.set(request.sig, running);
    return running;
  }

  async #run(request: Signed<CallRequested>, text: string, substrate: Substrate): Promise<Exchange> {
    const { book, latency } = this.#options;
    const earlier = await book.admit(request, text);
    if (earlier !== undefined) return { request, ...earlier };
    const work = await this.#work(request, text, substrate);
    if (work.latency_ms !== undefined) await latency?.(work.latency_ms);
    const answered = await book.answer(
      {
        type: 'answer',
        call: cite(request, fastestCrypto()),
        substrate: work.substrate ?? substrate.name,
        outcome: work.outcome ?? 'ok',
        content_sha256: work.text === undefined ? undefined : contentDigest(work.text),
        self_score: work.self_score,
      },
      work.text ?? '',
    );
    return { request, ...answered };
  }

  /** A substrate that ignores its signal must not keep the server from stopping. */
  #untilStopped(answering: Promise<Work>): Promise<Work> {
    const { signal } = this.#stopping;
    return new Promise((resolve, reject) => {
      const stop = (): void => reject(new VacantError('stopped', 'The vacant stopped being served during a call.'));
      if (signal.aborted) stop();
      signal.addEventListener('abort', stop);
      answering.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
    });
  }

  async #work(request: CallRequested, text: string, substrate: Substrate): Promise<Work> {
    const { prompt = '', onError } = this.#options;
    const { signal } = this.#stopping;
    try {
      const answering = substrate.answer({ capability: request.capability, text, prompt, request, signal });
      return checkedWork(await (answering instanceof Promise ? this.#untilStopped(answering) : answering));
    } catch (error) {
      onError?.(error);
      const code = error instanceof VacantError ? ` (${error.code})` : '';
      return { outcome: 'failed', text: `The substrate ${substrate.name} failed${code}.` };
    }
  }
}

function checkedWork(work: Work): Work {
  if (typeof work !== 'object' || typeof (work?.text ?? '') !== 'string' || !isScore(work.self_score)) {
    throw new VacantError('bad_work', 'A substrate returns { text }, with any self_score from 0 to 1.');
  }
  if (!isTooLong(work.text ?? '')) return work;
  throw new VacantError('answer_too_large', `An answer may hold ${MAX_TEXT_BYTES} bytes of text.`);
}

export function matchesDigest(text: string, sha256: string | undefined): boolean {
  return sha256 === undefined ? text === '' : contentDigest(text) === sha256;
}

export function checkTextLength(text: string): void {
  if (isTooLong(text)) throw new VacantError('request_too_large', `A call may hold ${MAX_TEXT_BYTES} bytes of text.`);
}

function isTooLong(text: string): boolean {
  return Buffer.byteLength(text) > MAX_TEXT_BYTES;
}
