import { sealTree } from '../../log/checkpoint.ts';
import type { Crypto, Signer } from '../../log/crypto.ts';
import { appendLeaf, EMPTY_TREE, leafHash } from '../../log/merkle-tree.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Entry, LogOpened, VacantEvent, VacantId } from '../events.ts';
import { citationsOf } from './citations.ts';
import { DigestIndex } from './digest-index.ts';
import { authorSignature, signedBytes, signingFault } from './event-signature.ts';
import { ENTRIES_PER_BLOCK, MAX_BLOCK_BYTES, MAX_LINE_BYTES } from './limits.ts';
import { LineEncoder } from './line-encoder.ts';
import { ENTRY, headerProblem, LINE } from './shapes.ts';

export interface RecorderOptions {
  opened: LogOpened;
  crypto: Crypto;
  sealer: Signer;
  /** Asked for every event under `sign: each`, and never under `seals`. */
  signerOf: (id: VacantId) => Signer;
  /** Gets each block with its seal, in a buffer that is then reused: to keep the bytes, `slice` them. */
  write: (bytes: Uint8Array) => void;
}

export interface Recorder {
  /** Under `sign: each`, first fills in the event's `sig` and its citations' `sha256`, in place. */
  record(entry: Entry): void;
  /** `root` is base64. */
  finish(): { root: string; events: number };
}

/** Past this, one more line might overfill the block, so it is sealed early. */
const FULL_BLOCK_BYTES = MAX_BLOCK_BYTES - MAX_LINE_BYTES;

/** Turns a run's entries into the bytes of a finished log. */
export function createRecorder({ opened, crypto, sealer, signerOf, write }: RecorderOptions): Recorder {
  checkHeader(opened, sealer);
  const { origin, sign } = opened;
  const block = new LineEncoder(MAX_BLOCK_BYTES);
  const digests = new DigestIndex();
  let tree = EMPTY_TREE;
  let events = 0;
  let finished = false;
  block.append(LINE, opened);

  function seal(): string {
    tree = appendLeaf(crypto, tree, leafHash(crypto, block.written()));
    const line = sealTree(crypto, sealer, origin, tree);
    block.append(LINE, line);
    write(block.written());
    block.length = 0;
    return line.root;
  }

  function signInPlace(event: VacantEvent): void {
    for (const citation of citationsOf(event)) {
      const [digest] = digests.digestsOf(citation);
      if (digest === undefined) {
        const cited = `event ${citation.seq} of ${citation.by}`;
        throw new VacantError('citation_unknown', `A ${event.type} cites ${cited}, which was not recorded.`);
      }
      if (citation.sha256 !== digest) citation.sha256 = digest;
    }
    const message = signedBytes(event);
    event.sig = authorSignature(event, message, signerOf(event.by));
    digests.add(event, crypto.sha256(message));
  }

  function checkOpen(): void {
    if (finished) throw new VacantError('run_finished', 'This run has finished, and its log takes nothing more.');
  }

  return {
    record(entry: Entry): void {
      checkOpen();
      if (sign === 'each' && entry.type !== 'received') {
        signInPlace(entry);
      } else {
        const fault = signingFault(entry, sign);
        if (fault !== undefined) throw new VacantError(fault.code, `Cannot record a ${entry.type}: ${fault.message}.`);
        if (sign === 'each' && entry.type === 'received') {
          digests.add(entry.event, crypto.sha256(signedBytes(entry.event)));
        }
      }
      block.append(ENTRY, entry);
      events++;
      if (events % ENTRIES_PER_BLOCK === 0 || block.length > FULL_BLOCK_BYTES) seal();
    },

    finish(): { root: string; events: number } {
      checkOpen();
      finished = true;
      block.append(LINE, { type: 'run.finished', events });
      return { root: seal(), events };
    },
  };
}

export function checkHeader(opened: LogOpened, sealer: Signer): void {
  const problem = headerProblem(opened);
  if (problem !== undefined) throw new VacantError('missing_field', `Cannot open a log: ${problem}.`);
  if (opened.key !== sealer.id) {
    throw new VacantError('wrong_sealer', `This log is sealed by ${opened.key}, so ${sealer.id} cannot write to it.`);
  }
}
