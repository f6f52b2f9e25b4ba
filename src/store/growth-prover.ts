import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { toBase64 } from '../log/base64.ts';
import { consistencySpans } from '../log/merkle-proof.ts';
import { appendLeaf, treeRoot } from '../log/merkle-tree.ts';
import { VacantError } from '../log/vacant-error.ts';
import type { Disk } from './disk.ts';
import { LogCursor, type LogPosition, positionOf, type SealedBlock } from './log-cursor.ts';
import { fastestCrypto } from './native-crypto.ts';
import { parseStored } from './stored-json.ts';

/** An RFC 6962 consistency proof, with the root that the log has at the older size. All base64. */
export interface Growth {
  root: string;
  hashes: string[];
}

const RECENT_BLOCKS = 1024;
const BLOCKS_PER_MARK = 64;
/** Holds the position of a log of up to 2^40 blocks. */
const MARK_BYTES = 2048;
const READ_BYTES = 16 * 1024;

/**
 * Proves that a live log has only grown, at a cost that rises with the logarithm of its length. Recent blocks are in
 * memory, and an older one is read from the nearest mark before it. Marks are a cache of positions in fixed slots: each
 * is checked against its seal when it is used, and one that is missing or stale is written again.
 */
export class GrowthProver {
  readonly #log: string;
  readonly #marks: string | undefined;
  readonly #disk: Disk;
  readonly #recent: SealedBlock[] = new Array(RECENT_BLOCKS);

  /** Without `marks`, old blocks are read from the log's start. Marks always go to the real disk. */
  constructor(log: string, marks: string | undefined, disk: Disk) {
    this.#log = log;
    this.#marks = marks;
    this.#disk = disk;
  }

  note(block: SealedBlock, isOwn: boolean): void {
    this.#recent[block.extent.tree.size % RECENT_BLOCKS] = block;
    if (isOwn) this.#mark(block);
  }

  /** For `0 < older <= newer`, both counts of blocks that are sealed. */
  prove(older: number, newer: number): Growth {
    const crypto = fastestCrypto();
    const last = this.#block(older);
    const hashes = consistencySpans(older, newer).map(({ start, end }) => {
      const subtreesBefore = start.toString(2).replaceAll('0', '').length;
      if (end < older) return last.before.frontier[subtreesBefore]!;
      const { before, leaf } = end === older ? last : this.#block(end);
      const allButLast = { size: end - 1 - start, frontier: before.frontier.slice(subtreesBefore) };
      return treeRoot(crypto, appendLeaf(crypto, allButLast, leaf));
    });
    return { root: last.root, hashes: hashes.map(toBase64) };
  }

  /** Blocks count from 1. */
  #block(number: number): SealedBlock {
    const recent = this.#recent[number % RECENT_BLOCKS];
    if (recent?.extent.tree.size === number) return recent;
    const file = this.#disk.open(this.#log, 'read');
    try {
      const cursor = this.#nearest(number, (from) => new LogCursor(this.#log, file, fastestCrypto(), from));
      let before = cursor.extent.tree;
      for (const { leaf, extent, checkpoint } of cursor.advance(READ_BYTES)) {
        const block = { before, leaf, extent, root: checkpoint.root };
        this.#mark(block);
        if (extent.tree.size === number) return block;
        before = extent.tree;
      }
      throw new VacantError('log_cut', `${this.#log} no longer has ${number} blocks. Restore it from a copy.`);
    } finally {
      file.close();
    }
  }

  #nearest(number: number, cursorAt: (from?: LogPosition) => LogCursor): LogCursor {
    for (let slot = Math.floor(number / BLOCKS_PER_MARK) - 1; slot >= 0; slot--) {
      const bytes = Buffer.alloc(MARK_BYTES, ' ');
      this.#withMarks((descriptor) => readSync(descriptor, bytes, 0, MARK_BYTES, slot * MARK_BYTES));
      const mark = parseStored(bytes.toString());
      if (mark.blocks !== (slot + 1) * BLOCKS_PER_MARK - 1) continue;
      try {
        return cursorAt(mark as unknown as LogPosition);
      } catch (error) {
        if ((error as VacantError).code !== 'stale_position') throw error;
      }
    }
    return cursorAt();
  }

  /** A proof's large subtrees all end at round numbers, so a mark lies one block before those. */
  #mark({ extent }: SealedBlock): void {
    const slot = (extent.tree.size + 1) / BLOCKS_PER_MARK - 1;
    if (!Number.isInteger(slot)) return;
    const line = `${JSON.stringify(positionOf(extent)).padEnd(MARK_BYTES - 1)}\n`;
    this.#withMarks((descriptor) => writeSync(descriptor, line, slot * MARK_BYTES));
  }

  #withMarks(use: (descriptor: number) => void): void {
    if (this.#marks === undefined) return;
    try {
      const descriptor = openSync(this.#marks, constants.O_RDWR | constants.O_CREAT, 0o600);
      try {
        use(descriptor);
      } finally {
        closeSync(descriptor);
      }
    } catch {
      // Without a mark, a proof is only slower.
    }
  }
}
