import { readBase64 } from '../../log/base64.ts';
import { SIGNATURE_BYTES } from '../../log/crypto.ts';
import type { LogProblem } from './block-reader.ts';
import { publicKeyOf } from './event-signature.ts';
import { type BatchChecker, CLAIMS_PER_BATCH, MESSAGE_OFFSET } from './signature-batch.ts';

/** Gathers signatures into batches, and sends each off to be checked as soon as it is full. */
export class Claims {
  count = 0;
  readonly #checkBatch: BatchChecker;
  readonly #verdicts: Promise<LogProblem | undefined>[] = [];
  #bytes = new Uint8Array(0);
  #ends: number[] = [];
  #problems: (() => LogProblem)[] = [];

  constructor(checkBatch: BatchChecker) {
    this.#checkBatch = checkBatch;
  }

  /** `sig` and `id` have passed their shapes. `problem` is what to report if the signature is false. */
  add(sig: string, id: string, message: Uint8Array, problem: () => LogProblem): void {
    const at = this.#ends.at(-1) ?? 0;
    const end = at + MESSAGE_OFFSET + message.length;
    if (end > this.#bytes.length) {
      const grown = new Uint8Array(end * 2);
      grown.set(this.#bytes);
      this.#bytes = grown;
    }
    readBase64(sig, this.#bytes, at);
    this.#bytes.set(publicKeyOf(id)!, at + SIGNATURE_BYTES);
    this.#bytes.set(message, at + MESSAGE_OFFSET);
    this.#ends.push(end);
    this.#problems.push(problem);
    if (++this.count % CLAIMS_PER_BATCH === 0) this.#send();
  }

  /** Resolves to the problem of the first false claim. */
  close(): Promise<LogProblem | undefined> {
    if (this.#ends.length > 0) this.#send();
    const first = Promise.all(this.#verdicts).then((problems) => problems.find((problem) => problem !== undefined));
    // A rejection surfaces where the result is awaited; after an earlier problem it never is.
    first.catch(() => undefined);
    return first;
  }

  #send(): void {
    const problems = this.#problems;
    const batch = { bytes: this.#bytes.slice(0, this.#ends.at(-1)), ends: this.#ends };
    this.#verdicts.push(this.#checkBatch(batch).then((index) => problems[index]?.()));
    this.#ends = [];
    this.#problems = [];
  }
}
