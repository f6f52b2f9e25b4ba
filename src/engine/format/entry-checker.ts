import { utf8 } from '../../log/bytes.ts';
import { checkpointText } from '../../log/checkpoint.ts';
import type { Crypto } from '../../log/crypto.ts';
import type { LogOpened, VacantEvent, VacantId } from '../events.ts';
import { type Block, badSeal, type Entries, type LogProblem } from './block-reader.ts';
import { citationsOf } from './citations.ts';
import type { Claims } from './claims.ts';
import type { Fault } from './decode-line.ts';
import { DigestIndex } from './digest-index.ts';
import { signedBytes, signedBytesOfLine, signingFault } from './event-signature.ts';

const FORGED: Fault = { code: 'bad_signature', message: "the event does not match its author's signature" };

export function problemAt({ firstLine, offsets }: Entries, index: number, fault: Fault): LogProblem {
  return { ...fault, line: firstLine + index, byte_offset: offsets[index]! };
}

/** Checks a log's entries, in order, for signing and citations. Signatures are set aside as claims, to check in bulk. */
export class EntryChecker {
  readonly #opened: LogOpened;
  readonly #crypto: Crypto;
  readonly #signatures: boolean;
  readonly #digests = new DigestIndex();
  readonly #nextSeq = new Map<VacantId, { seq: number }>();

  constructor(opened: LogOpened, crypto: Crypto, signatures: boolean) {
    this.#opened = opened;
    this.#crypto = crypto;
    this.#signatures = signatures;
  }

  claimSeal(block: Block, claims: Claims): void {
    const { checkpoint } = block;
    claims.add(checkpoint.sig, this.#opened.key, utf8(checkpointText(checkpoint)), () => badSeal(block));
  }

  /**
   * Stops at the first problem. The order of a sealed block is for the rules to judge; in one that no seal vouches
   * for, a gap in `seq` is the best sign of where a line was dropped or moved.
   */
  check(run: Entries, sealed: boolean, claims: Claims): LogProblem | undefined {
    const { entries } = run;
    const { sign } = this.#opened;
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index]!;
      let fault = signingFault(entry, sign);
      if (fault === undefined && (sign === 'each' || entry.type === 'received')) {
        fault = this.#checkSigned(run, index, claims);
      }
      if (entry.type !== 'received') {
        const due = this.#advance(entry);
        if (!sealed && due !== entry.seq) fault = outOfTurn(entry, due);
      }
      if (fault !== undefined) return problemAt(run, index, fault);
    }
    return undefined;
  }

  #advance({ by, seq }: VacantEvent): number {
    const next = this.#nextSeq.get(by);
    const due = next?.seq ?? 0;
    if (next === undefined) this.#nextSeq.set(by, { seq: seq + 1 });
    else next.seq = seq + 1;
    return due;
  }

  #checkSigned(run: Entries, index: number, claims: Claims): Fault | undefined {
    const entry = run.entries[index]!;
    const event = entry.type === 'received' ? entry.event : entry;
    const message = event === entry ? signedBytesOfLine(run.lineAt(index)) : signedBytes(event);
    if (this.#signatures) claims.add(event.sig!, event.by, message, () => problemAt(run, index, FORGED));
    // What a wrapped event cites is its author's affair, and no fault of the log that holds it.
    const fault = event === entry ? this.#citationFault(event) : undefined;
    if (this.#opened.sign === 'each') this.#digests.add(event, this.#crypto.sha256(message));
    return fault;
  }

  #citationFault(event: VacantEvent): Fault | undefined {
    for (const citation of citationsOf(event)) {
      const digests = this.#digests.digestsOf(citation);
      if (digests.includes(citation.sha256!)) continue;
      const cited = `event ${citation.seq} of ${citation.by}`;
      if (digests.length > 0) return { code: 'wrong_digest', message: `the digest cited is not that of ${cited}` };
      // A live log may cite what only another log holds.
      if (this.#opened.scenario === undefined) continue;
      return { code: 'citation_unknown', message: `the event cites ${cited}, which does not come before it` };
    }
    return undefined;
  }
}

function outOfTurn({ by, seq }: VacantEvent, due: number): Fault {
  const cause = 'this line, or an earlier one by that author, was changed, moved or lost';
  return { code: 'line_out_of_place', message: `${by} writes seq ${seq} where ${due} is due: ${cause}` };
}
