import type { LogOpened } from '../engine/events.ts';
import {
  type Block,
  BlockReader,
  badSeal,
  type Extent,
  type LogProblem,
  NO_EXTENT,
} from '../engine/format/block-reader.ts';
import { decodeLine, isFault } from '../engine/format/decode-line.ts';
import { MAX_LINE_BYTES } from '../engine/format/limits.ts';
import type { Line } from '../engine/format/shapes.ts';
import { fromBase64, toBase64 } from '../log/base64.ts';
import { type SignedCheckpoint, verifyCheckpoint } from '../log/checkpoint.ts';
import type { Crypto } from '../log/crypto.ts';
import { HASH_BYTES, type MerkleTree, treeRoot } from '../log/merkle-tree.ts';
import { VacantError } from '../log/vacant-error.ts';
import type { DiskFile } from './disk.ts';
import { CHUNK_BYTES } from './read-chunks.ts';

/** The end of a seal, as plain JSON. A log opened from here reads nothing before it but its header and that seal. */
export interface LogPosition {
  byte_offset: number;
  lines: number;
  events: number;
  blocks: number;
  /** The Merkle tree's full subtrees, in base64. */
  frontier: string[];
}

/** A block's place in the tree, without its entries. */
export interface SealedBlock {
  before: MerkleTree;
  leaf: Uint8Array;
  extent: Extent;
  root: string;
}

const MAX_SEAL_BYTES = 256;

/** A place in a log file that moves on from seal to seal. It checks lines and seals, but not authors' signatures. */
export class LogCursor {
  opened: LogOpened | undefined;
  extent: Extent = NO_EXTENT;
  checkpoint: SignedCheckpoint | undefined;
  finished = false;

  readonly #path: string;
  readonly #file: DiskFile;
  readonly #crypto: Crypto;

  constructor(path: string, file: DiskFile, crypto: Crypto, from?: LogPosition) {
    this.#path = path;
    this.#file = file;
    this.#crypto = crypto;
    if (from !== undefined) this.#resume(from);
  }

  position(): LogPosition {
    return positionOf(this.extent);
  }

  /** The blocks sealed since the last call, up to the file's size at this one. Returns how many bytes follow them. */
  *advance(chunkBytes: number = CHUNK_BYTES): Generator<Block, number> {
    let outcome = yield* this.#read(chunkBytes);
    // A reader without the lock may have met a torn tail just as a writer replaced it.
    if (typeof outcome !== 'number') outcome = yield* this.#read(chunkBytes);
    if (typeof outcome === 'number') return outcome;
    const { code, message, line } = outcome;
    if (code === 'newer_format') throw new VacantError(code, `${this.#path} is from a later release: ${message}.`);
    throw new VacantError(code, `${this.#path} is damaged at line ${line}: ${message}. Restore it from a copy.`);
  }

  *#read(chunkBytes: number): Generator<Block, number | LogProblem> {
    const size = this.#file.size();
    const { opened, extent } = this;
    if (size === extent.bytes && opened !== undefined) return 0;
    if (size < extent.bytes) {
      return { code: 'log_cut', message: 'sealed lines are gone', line: extent.lines, byte_offset: size };
    }
    const reader = new BlockReader(this.#crypto, opened && { opened, extent });
    for (let offset = extent.bytes; offset < size && reader.damage === undefined; offset += chunkBytes) {
      const blocks = reader.push(this.#file.read(offset, Math.min(chunkBytes, size - offset)));
      const last = blocks.at(-1);
      // Each root covers every block before it, so the last signature vouches for them all.
      if (last && !verifyCheckpoint(this.#crypto, reader.opened!.key, last.checkpoint)) return badSeal(last);
      for (const block of blocks) {
        this.opened = reader.opened;
        this.extent = block.extent;
        this.checkpoint = block.checkpoint;
        this.finished = block.finished;
        yield block;
      }
    }
    reader.end();
    return reader.damage?.problem ?? reader.unsealedBytes;
  }

  #resume(from: LogPosition): void {
    const extent = extentOf(from);
    const head = this.#file.read(0, MAX_LINE_BYTES);
    const opened = lineOf(head.subarray(0, Math.max(0, head.indexOf(0x0a))));
    const seal = extent && this.#lineBefore(extent.bytes);
    if (extent !== undefined && opened?.type === 'log.opened' && seal?.type === 'log.sealed') {
      const root = toBase64(treeRoot(this.#crypto, extent.tree));
      this.checkpoint = { origin: opened.origin, blocks: extent.tree.size, root, sig: seal.sig };
      this.opened = opened;
      this.extent = extent;
      if (verifyCheckpoint(this.#crypto, opened.key, this.checkpoint)) return;
    }
    const advice = 'Open it from the start, and verify it against a checkpoint in case it was cut or rewritten';
    throw new VacantError('stale_position', `The saved position is not one of ${this.#path}. ${advice}.`);
  }

  #lineBefore(end: number): Line | undefined {
    const length = Math.min(MAX_SEAL_BYTES, end);
    const bytes = this.#file.read(end - length, length);
    if (bytes[length - 1] !== 0x0a) return undefined;
    return lineOf(bytes.subarray(bytes.lastIndexOf(0x0a, -2) + 1, -1));
  }
}

function lineOf(bytes: Uint8Array): Line | undefined {
  const line = decodeLine(bytes);
  return isFault(line) ? undefined : line;
}

export function positionOf({ bytes, lines, events, tree }: Extent): LogPosition {
  return { byte_offset: bytes, lines, events, blocks: tree.size, frontier: tree.frontier.map(toBase64) };
}

function extentOf({ byte_offset, lines, events, blocks, frontier }: LogPosition): Extent | undefined {
  const counts = [byte_offset, lines, events, blocks];
  if (!counts.every((count) => Number.isSafeInteger(count) && count >= 0) || !Array.isArray(frontier)) return undefined;
  const hashes = frontier.map((hash) => fromBase64(String(hash)));
  // A frontier folded short has the same root, and would make every later root wrong.
  if (hashes.length !== blocks.toString(2).replaceAll('0', '').length) return undefined;
  if (!hashes.every((hash): hash is Uint8Array => hash?.length === HASH_BYTES)) return undefined;
  return { bytes: byte_offset, lines, events, tree: { size: blocks, frontier: hashes } };
}
