import { toBase64 } from '../../log/base64.ts';
import { type Seal, type SignedCheckpoint, verifyCheckpoint } from '../../log/checkpoint.ts';
import type { Crypto } from '../../log/crypto.ts';
import { appendLeaf, EMPTY_TREE, leafHash, type MerkleTree, treeRoot } from '../../log/merkle-tree.ts';
import { type Entry, isLiveLog, type LogOpened } from '../events.ts';
import { decodeLine, type Fault, isFault } from './decode-line.ts';
import { MAX_BLOCK_BYTES, MAX_LINE_BYTES } from './limits.ts';
import { QuickDecoder, READ_AHEAD_BYTES } from './quick-decoder.ts';
import type { Line } from './shapes.ts';

/** Lines count from 1 and bytes from 0. */
export interface Place {
  line: number;
  byte_offset: number;
}

export interface LogProblem extends Fault, Place {}

/** How far a log reaches at the end of a seal: all that reading or writing on from there needs. */
export interface Extent {
  readonly bytes: number;
  readonly lines: number;
  readonly events: number;
  readonly tree: MerkleTree;
}

/** Entries on consecutive lines. */
export interface Entries {
  entries: Entry[];
  /** The line of the first, and the byte offset of each. */
  firstLine: number;
  offsets: number[];
  /** The line of an entry, without its newline. Valid until the reader's next `push`. */
  lineAt(index: number): Uint8Array;
}

export interface Block extends Entries {
  leaf: Uint8Array;
  checkpoint: SignedCheckpoint;
  sealPlace: Place;
  extent: Extent;
  finished: boolean;
}

export interface Damage {
  problem: LogProblem;
  /** Unsealed entries that may hold an earlier or more exact sign of the damage. */
  suspects: Entries;
}

export const NO_EXTENT: Extent = { bytes: 0, lines: 0, events: 0, tree: EMPTY_TREE };

/** Zeros do not count as what follows a seal: a power cut leaves them where a file grew and its bytes never came. */
const SEAL_TRACE = /^\{"blocks":.*\n|"type":"log\.sealed"\}\0*[^\0]/m;

/**
 * Cuts a stream of bytes into blocks whose lines are sound and whose roots match their seals. It leaves the seals'
 * signatures to its caller, who may check them all, elsewhere, or only the last, which vouches for every block before.
 */
export class BlockReader {
  opened: LogOpened | undefined;
  extent: Extent;
  finished = false;
  /** Once set, nothing more is read. */
  damage: Damage | undefined;

  readonly #crypto: Crypto;
  #decoder = new QuickDecoder(new Uint8Array(READ_AHEAD_BYTES));
  // Places in the decoder's buffer: the open block, its next line, and the end of what was pushed.
  #blockStart = 0;
  #lineStart = 0;
  #filled = 0;
  #line: number;
  #open: Omit<Entries, 'lineAt'>;
  #finishing = false;
  /** A bad line is damage if a seal follows it, and otherwise part of a torn tail. */
  #doubt: LogProblem | undefined;

  /** With `from`, the first byte pushed is the one after that extent. */
  constructor(crypto: Crypto, from?: { opened: LogOpened; extent: Extent }) {
    this.#crypto = crypto;
    this.opened = from?.opened;
    this.extent = from?.extent ?? NO_EXTENT;
    this.#line = this.extent.lines + 1;
    this.#open = { entries: [], offsets: [], firstLine: this.#line };
  }

  /** Bytes pushed since the last good seal. */
  get unsealedBytes(): number {
    return this.#filled - this.#blockStart;
  }

  /** The blocks that this chunk completes. The chunk is copied. */
  push(chunk: Uint8Array): Block[] {
    const blocks: Block[] = [];
    if (this.damage !== undefined) return blocks;
    this.#store(chunk);
    const decoder = this.#decoder;
    while (this.damage === undefined && this.#doubt === undefined) {
      const start = this.#lineStart;
      const end = decoder.lineEnd(start, this.#filled);
      if (end < 0) break;
      const line = decoder.line(start, end);
      this.#take(line ?? this.#decodeSlowly(start, end), end + 1, blocks);
      this.#lineStart = end + 1;
      this.#line++;
    }
    if (this.unsealedBytes > MAX_BLOCK_BYTES + MAX_LINE_BYTES) this.#fail(this.#doubt ?? this.#blockTooLong());
    return blocks;
  }

  /** Call at the end of the bytes, to tell a torn tail from damage. */
  end(): void {
    if (this.damage !== undefined) return;
    const strict = this.finished || this.extent.tree.size === 0 || !isLiveLog(this.opened!);
    if (strict ? this.finished && this.unsealedBytes === 0 : !this.#tailHoldsSeal()) return;
    this.#fail(this.#doubt ?? this.#here(this.#endFault()));
  }

  #endFault(): Fault {
    if (this.finished) return AFTER_FINISH;
    if (this.opened === undefined) return NOT_A_LOG;
    if (this.#tailHoldsSeal()) return { code: 'not_json', message: 'the last seal does not end in a newline' };
    return isLiveLog(this.opened)
      ? { code: 'log_cut', message: 'the log ends before its first seal' }
      : { code: 'log_cut', message: 'the log ends without a sealed run.finished line, so its tail was cut' };
  }

  /** A crash leaves a prefix of a commit, which never holds a whole seal. One that does was damaged afterwards. */
  #tailHoldsSeal(): boolean {
    if (this.unsealedBytes === 0) return false;
    return SEAL_TRACE.test(new TextDecoder().decode(this.#decoder.bytes.subarray(this.#blockStart, this.#filled)));
  }

  #store(chunk: Uint8Array): void {
    let { bytes } = this.#decoder;
    if (this.#filled + chunk.length + READ_AHEAD_BYTES > bytes.length) {
      const needed = this.unsealedBytes + chunk.length + READ_AHEAD_BYTES;
      const kept = bytes.subarray(this.#blockStart, this.#filled);
      if (needed * 2 > bytes.length) {
        bytes = new Uint8Array(needed * 3);
        this.#decoder = new QuickDecoder(bytes);
      }
      bytes.set(kept);
      this.#lineStart -= this.#blockStart;
      this.#filled = kept.length;
      this.#blockStart = 0;
    }
    bytes.set(chunk, this.#filled);
    this.#filled += chunk.length;
  }

  #decodeSlowly(start: number, end: number): Line | undefined {
    const decoded = decodeLine(this.#decoder.bytes.subarray(start, end));
    if (!isFault(decoded)) return decoded;
    this.#doubt = this.#here(this.finished ? AFTER_FINISH : decoded);
    if (this.opened === undefined) this.#fail(this.#doubt);
    return undefined;
  }

  #take(line: Line | undefined, next: number, blocks: Block[]): void {
    if (line === undefined) return;
    const { type } = line;
    if (this.opened === undefined) {
      if (type === 'log.opened') this.opened = line;
      else this.#fail(this.#here(NOT_A_LOG));
      this.#open.firstLine++;
    } else if (type === 'log.sealed' && !this.finished) {
      const block = this.#close(line, next);
      if (block !== undefined) blocks.push(block);
    } else if (this.#finishing) {
      this.#doubt = this.#here(AFTER_FINISH);
    } else if (type === 'log.opened') {
      this.#doubt = this.#here({ code: 'second_header', message: 'log.opened may only be the first line' });
    } else if (type === 'run.finished') {
      this.#finish(line.events);
    } else {
      this.#open.entries.push(line as Entry);
      this.#open.offsets.push(this.extent.bytes + this.#lineStart - this.#blockStart);
    }
  }

  #finish(claimed: number): void {
    const events = this.extent.events + this.#open.entries.length;
    this.#finishing = true;
    if (claimed === events) return;
    const message = `run.finished counts ${claimed} events, but ${events} come before it`;
    this.#doubt = this.#here({ code: 'wrong_count', message });
  }

  #close(seal: Seal, next: number): Block | undefined {
    const content = this.#decoder.bytes.subarray(this.#blockStart, this.#lineStart);
    const leaf = leafHash(this.#crypto, content);
    const tree = appendLeaf(this.#crypto, this.extent.tree, leaf);
    const root = toBase64(treeRoot(this.#crypto, tree));
    const checkpoint = { origin: this.opened!.origin, blocks: tree.size, root, sig: seal.sig };
    if (seal.root !== root || seal.blocks !== tree.size) return this.#fail(this.#mismatch(seal, checkpoint));
    if (content.length > MAX_BLOCK_BYTES) return this.#fail(this.#blockTooLong());
    const sealPlace = this.#place();
    const entries = this.#openEntries();
    const bytes = this.extent.bytes + next - this.#blockStart;
    this.extent = { bytes, lines: this.#line, events: this.extent.events + this.#open.entries.length, tree };
    this.finished = this.#finishing;
    this.#blockStart = next;
    this.#open = { entries: [], offsets: [], firstLine: this.#line + 1 };
    return { ...entries, leaf, checkpoint, sealPlace, extent: this.extent, finished: this.finished };
  }

  #openEntries(): Entries {
    const { offsets } = this.#open;
    const { bytes } = this.#decoder;
    const shift = this.#blockStart - this.extent.bytes;
    function lineAt(index: number): Uint8Array {
      const start = offsets[index]! + shift;
      return bytes.subarray(
        start,
        index + 1 < offsets.length ? offsets[index + 1]! + shift - 1 : bytes.indexOf(0x0a, start),
      );
    }
    return { ...this.#open, lineAt };
  }

  #mismatch(seal: Seal, computed: SignedCheckpoint): LogProblem {
    // If the signature fits the block as it stands, then the block is whole and the seal's own line was changed.
    if (verifyCheckpoint(this.#crypto, this.opened!.key, computed)) {
      return this.#here({ code: 'bad_seal', message: 'the seal states another root or count than it signed' });
    }
    if (seal.blocks !== computed.blocks) {
      const message = `the next seal is number ${seal.blocks} where ${computed.blocks} is due: lines were lost or moved`;
      return this.#atBlock({ code: 'block_out_of_place', message });
    }
    const message = `something from here to the seal on line ${this.#line} was changed, dropped, added or moved`;
    return this.#atBlock({ code: 'block_changed', message });
  }

  #blockTooLong(): LogProblem {
    return this.#atBlock({ code: 'block_too_long', message: `no seal follows within ${MAX_BLOCK_BYTES} bytes` });
  }

  #place(): Place {
    return { line: this.#line, byte_offset: this.extent.bytes + this.#lineStart - this.#blockStart };
  }

  #here(fault: Fault): LogProblem {
    return { ...fault, ...this.#place() };
  }

  #atBlock(fault: Fault): LogProblem {
    return { ...fault, line: this.extent.lines + 1, byte_offset: this.extent.bytes };
  }

  #fail(problem: LogProblem): undefined {
    this.damage ??= { problem, suspects: this.#openEntries() };
  }
}

const NOT_A_LOG: Fault = { code: 'not_a_log', message: 'a Vacant log starts with a whole log.opened line' };
const AFTER_FINISH: Fault = { code: 'after_finish', message: 'nothing but its seal may follow run.finished' };

export function badSeal(block: Block): LogProblem {
  return { code: 'bad_seal', message: "the seal is not signed by the log's key", ...block.sealPlace };
}
