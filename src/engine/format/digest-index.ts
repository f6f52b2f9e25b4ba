import { toHex } from '../../log/bytes.ts';
import { HASH_BYTES } from '../../log/merkle-tree.ts';
import type { Citation, VacantId } from '../events.ts';

interface Logbook {
  /** The digests of events 0 to `count - 1`, end to end. */
  digests: Uint8Array;
  count: number;
  /** Events that came out of turn, as wrapped ones do. A peer may even have signed two under one `seq`. */
  others: Map<number, string[]> | undefined;
}

/** The digests of the events seen so far. Any of them may be cited later, so each costs its 32 bytes to the end. */
export class DigestIndex {
  readonly #logbooks = new Map<VacantId, Logbook>();

  add({ by, seq }: Citation, digest: Uint8Array): void {
    let logbook = this.#logbooks.get(by);
    if (logbook === undefined) {
      logbook = { digests: new Uint8Array(2 * HASH_BYTES), count: 0, others: undefined };
      this.#logbooks.set(by, logbook);
    }
    if (seq !== logbook.count) {
      logbook.others ??= new Map();
      const known = logbook.others.get(seq);
      if (known === undefined) logbook.others.set(seq, [toHex(digest)]);
      else known.push(toHex(digest));
      return;
    }
    if (seq * HASH_BYTES === logbook.digests.length) {
      const grown = new Uint8Array(Math.ceil(seq * 1.5) * HASH_BYTES);
      grown.set(logbook.digests);
      logbook.digests = grown;
    }
    logbook.digests.set(digest, seq * HASH_BYTES);
    logbook.count++;
  }

  /** In hex. Empty if no such event was seen. */
  digestsOf({ by, seq }: Citation): string[] {
    const logbook = this.#logbooks.get(by);
    const others = logbook?.others?.get(seq) ?? [];
    if (logbook === undefined || seq >= logbook.count) return others;
    return [toHex(logbook.digests.subarray(seq * HASH_BYTES, (seq + 1) * HASH_BYTES)), ...others];
  }
}
