import { type Entry, isLiveLog, type LogOpened } from '../engine/events.ts';
import { signingFault } from '../engine/format/event-signature.ts';
import { MAX_BLOCK_BYTES } from '../engine/format/limits.ts';
import { encodeBriefly, encodeLine } from '../engine/format/line-encoder.ts';
import { checkHeader } from '../engine/format/recorder.ts';
import { ENTRY, FORMAT } from '../engine/format/shapes.ts';
import { concatBytes, toHex } from '../log/bytes.ts';
import { type SignedCheckpoint, sealTree } from '../log/checkpoint.ts';
import type { Crypto, Signer } from '../log/crypto.ts';
import { appendLeaf, EMPTY_TREE, leafHash } from '../log/merkle-tree.ts';
import { VacantError } from '../log/vacant-error.ts';
import { type Disk, type DiskFile, realDisk } from './disk.ts';
import { LogCursor, type LogPosition, type SealedBlock } from './log-cursor.ts';
import { fastestCrypto } from './native-crypto.ts';

/** Bytes after the last seal, which no writer ever acknowledged, were moved to `path`. */
export interface Recovery {
  path: string;
  byte_offset: number;
  bytes: number;
}

export interface LiveLogOptions {
  sealer: Signer;
  /** Gets every entry once, in order, whoever wrote it. This writer's own come as soon as they are decided. */
  onEntry: (entry: Entry, position: number) => void;
  onRecovery: (recovery: Recovery) => void;
  /** Gets every block once it is in the file, and whether this writer put it there. */
  onBlock?: (block: SealedBlock, isOwn: boolean) => void;
  /** Skips the entries up to here. */
  from?: LogPosition;
  disk?: Disk;
}

/** Runs under the lock, once `onEntry` has seen everything before. Its entries are signed, and land all or none. */
export type Decide = () => readonly Entry[];

interface Waiting {
  decide: Decide;
  resolve: (checkpoint: SignedCheckpoint) => void;
  reject: (error: unknown) => void;
}

/** A group takes no more appends once it is this long, and no append is longer, so a block holds both. */
const MAX_APPEND_BYTES = MAX_BLOCK_BYTES / 2;

/** Makes a log that holds its header alone. Never overwrites. */
export function createLiveLog(path: string, options: { origin: string; sealer: Signer; disk?: Disk }): LogOpened {
  const { origin, sealer, disk = realDisk } = options;
  const crypto = fastestCrypto();
  const opened: LogOpened = { type: 'log.opened', format: FORMAT, origin, key: sealer.id, sign: 'each' };
  const header = encodeLine(opened);
  const seal = sealTree(crypto, sealer, origin, appendLeaf(crypto, EMPTY_TREE, leafHash(crypto, header)));
  disk.create(path, concatBytes([header, encodeLine(seal)]));
  return opened;
}

/** Feeds the sealed entries to `onEntry` before it returns. Changes nothing in the file until the first append. */
export function openLiveLog(path: string, options: LiveLogOptions): LiveLog {
  const file = (options.disk ?? realDisk).open(path, 'write');
  try {
    return new LiveLog(path, file, options);
  } catch (error) {
    file.close();
    throw error;
  }
}

/** Nothing live may rest on a log whose header says that anyone can derive its keys. */
export function refuseDerivedKeys(where: string, { keys }: LogOpened): void {
  if (keys === undefined) return;
  const message = `${where} holds a simulated run, whose keys anyone can derive from its seed. They never go live.`;
  throw new VacantError('derived_key', `${message} \`vacant init NAME\` makes a key of your own.`);
}

export class LiveLog {
  readonly opened: LogOpened;
  readonly #path: string;
  readonly #file: DiskFile;
  readonly #options: LiveLogOptions;
  readonly #crypto: Crypto = fastestCrypto();
  readonly #cursor: LogCursor;
  readonly #waiting: Waiting[] = [];
  #draining: Promise<void> | undefined;
  #closing: Promise<void> | undefined;
  /** Another process may have died between its write and its sync, so what was only read is not known to be safe. */
  #syncedBytes = 0;
  /** After a failed commit the caller has seen entries that the file may lack, so this handle is of no more use. */
  #failure: { error: unknown } | undefined;

  constructor(path: string, file: DiskFile, options: LiveLogOptions) {
    this.#path = path;
    this.#file = file;
    this.#options = options;
    this.#cursor = new LogCursor(path, file, this.#crypto, options.from);
    this.#catchUp();
    this.opened = this.#cursor.opened!;
    refuseDerivedKeys(path, this.opened);
    if (!isLiveLog(this.opened) || this.#cursor.finished) {
      throw new VacantError('not_live', `${path} is the log of a finished run, and takes no more entries.`);
    }
    checkHeader(this.opened, options.sealer);
  }

  /** Whether this handle has become useless, and the log must be opened again. */
  get failed(): boolean {
    return this.#failure !== undefined;
  }

  /** Matches exactly the entries that `onEntry` has seen, except while it or a `decide` is running. */
  position(): LogPosition {
    this.#checkUsable();
    return this.#cursor.position();
  }

  /** Feeds `onEntry` what other processes have sealed, without the lock. */
  refresh(): void {
    this.#checkUsable();
    try {
      this.#catchUp();
    } catch (error) {
      this.#failure = { error };
      throw error;
    }
  }

  /**
   * Resolves once the entries are sealed and synced. Appends that wait together share one seal and one sync. If
   * `decide` throws, or gives an entry that the format cannot hold, this append alone fails.
   */
  append(decide: Decide): Promise<SignedCheckpoint> {
    return new Promise((resolve, reject) => {
      this.#checkUsable();
      this.#waiting.push({ decide, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  /** Waits for the appends already made. */
  close(): Promise<void> {
    this.#closing ??= Promise.resolve(this.#draining).then(() => this.#file.close());
    return this.#closing;
  }

  #checkUsable(): void {
    if (this.#failure !== undefined) throw this.#failure.error;
    if (this.#closing !== undefined) throw new VacantError('log_closed', `${this.#path} was closed. Open it again.`);
  }

  async #drain(): Promise<void> {
    try {
      while (this.#waiting.length > 0) {
        await this.#file.lock();
        try {
          await this.#commit();
        } finally {
          this.#file.unlock();
        }
      }
    } catch (error) {
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    }
    this.#draining = undefined;
  }

  async #commit(): Promise<void> {
    if (this.#failure !== undefined) throw this.#failure.error;
    try {
      const torn = this.#catchUp();
      if (torn > 0) await this.#setAside(torn);
      const { lines, taken, refusals } = this.#decideGroup();
      if (lines.length > 0) this.#writeBlock(lines);
      const { extent, checkpoint } = this.#cursor;
      if (extent.bytes > this.#syncedBytes) await this.#file.sync();
      this.#syncedBytes = extent.bytes;
      for (const waiting of this.#waiting.splice(0, taken)) {
        if (refusals.has(waiting)) waiting.reject(refusals.get(waiting));
        else waiting.resolve(checkpoint!);
      }
    } catch (error) {
      this.#failure = { error };
      throw error;
    }
  }

  /** Returns how many bytes follow the last seal. */
  #catchUp(): number {
    let before = this.#cursor.extent.tree;
    const blocks = this.#cursor.advance();
    for (let step = blocks.next(); ; step = blocks.next()) {
      if (step.done) return step.value;
      const { entries, extent, leaf, checkpoint } = step.value;
      this.#options.onBlock?.({ before, leaf, extent, root: checkpoint.root }, false);
      before = extent.tree;
      this.#feed(entries, extent.events - entries.length);
    }
  }

  #feed(entries: readonly Entry[], before: number): void {
    for (const [index, entry] of entries.entries()) this.#options.onEntry(entry, before + index + 1);
  }

  async #setAside(bytes: number): Promise<void> {
    const byte_offset = this.#cursor.extent.bytes;
    const torn = this.#file.read(byte_offset, bytes);
    const path = `${this.#path}.torn-${byte_offset}-${toHex(this.#crypto.sha256(torn)).slice(0, 16)}`;
    try {
      (this.#options.disk ?? realDisk).create(path, torn);
    } catch (error) {
      // The name holds the digest, so an earlier recovery saved these same bytes before it was cut short.
      if ((error as VacantError).code !== 'already_exists') throw error;
    }
    this.#file.truncate(byte_offset);
    // Or a power cut could leave the next block mixed with the old tail.
    await this.#file.sync();
    this.#options.onRecovery({ path, byte_offset, bytes });
  }

  #decideGroup(): { lines: Uint8Array[]; taken: number; refusals: Map<Waiting, unknown> } {
    const lines: Uint8Array[] = [];
    const refusals = new Map<Waiting, unknown>();
    let taken = 0;
    for (let bytes = 0; taken < this.#waiting.length && bytes < MAX_APPEND_BYTES; taken++) {
      const waiting = this.#waiting[taken]!;
      let entries: readonly Entry[];
      let encoded: Uint8Array[];
      try {
        entries = waiting.decide();
        encoded = encodeEntries(entries, this.opened);
      } catch (error) {
        refusals.set(waiting, error);
        continue;
      }
      this.#feed(entries, this.#cursor.extent.events + lines.length);
      for (const line of encoded) {
        lines.push(line);
        bytes += line.length;
      }
    }
    return { lines, taken, refusals };
  }

  /** A write that fails part-way leaves a torn tail, which the next writer sets aside. */
  #writeBlock(lines: Uint8Array[]): void {
    const { extent } = this.#cursor;
    const { origin } = this.opened;
    const block = concatBytes(lines);
    const leaf = leafHash(this.#crypto, block);
    const tree = appendLeaf(this.#crypto, extent.tree, leaf);
    const seal = sealTree(this.#crypto, this.#options.sealer, origin, tree);
    const sealed = concatBytes([block, encodeLine(seal)]);
    this.#file.write(extent.bytes, sealed);
    this.#cursor.checkpoint = { origin, blocks: seal.blocks, root: seal.root, sig: seal.sig };
    this.#cursor.extent = {
      bytes: extent.bytes + sealed.length,
      lines: extent.lines + lines.length + 1,
      events: extent.events + lines.length,
      tree,
    };
    this.#options.onBlock?.({ before: extent.tree, leaf, extent: this.#cursor.extent, root: seal.root }, true);
  }
}

function encodeEntries(entries: readonly Entry[], { sign }: LogOpened): Uint8Array[] {
  let bytes = 0;
  return entries.map((entry) => {
    const line = encodeBriefly(ENTRY, entry).slice();
    const fault = signingFault(entry, sign);
    if (fault !== undefined) throw new VacantError(fault.code, `Cannot append a ${entry.type}: ${fault.message}.`);
    bytes += line.length;
    if (bytes <= MAX_APPEND_BYTES) return line;
    throw new VacantError('append_too_long', `One append may hold ${MAX_APPEND_BYTES} bytes. Split it into several.`);
  });
}
