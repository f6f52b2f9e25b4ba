/** The work that is done once for each file of a tree, in batches that any thread can take. */
import { closeSync, futimesSync, lstatSync, openSync, type Stats, symlinkSync, writeSync } from 'node:fs';
import { type BytePath, locate } from './byte-path.ts';
import { PIECE_BYTES, type ReadItem, readItem, readListedFile } from './read-item.ts';

export interface CopiedItem extends ReadItem {
  /** Which pack holds the content as it was copied, and where. -1 for a file too large to be packed. */
  pack: number;
  offset: number;
}

/** An `errno` name, in place of a result. */
export type Failure = string;

export interface Jobs {
  hash: { options: { root: string }; result: ReadItem };
  stat: { options: { root: string }; result: { inode: number; size: number; mode: number } };
  copy: { options: { root: string; to: string; packs?: string }; result: CopiedItem };
}

export interface Batch<Name extends keyof Jobs = keyof Jobs> {
  job: Name;
  options: Jobs[Name]['options'];
  number: number;
  paths: BytePath[];
  /** The paths that were listed as anything but regular files. */
  irregular: Set<BytePath>;
}

export type Results<Name extends keyof Jobs> = (Jobs[Name]['result'] | Failure)[];

const JOBS: { [Name in keyof Jobs]: (batch: Batch<Name>) => Results<Name> } = {
  hash: ({ options, paths, irregular }) =>
    attemptEach(paths, (path) => (irregular.has(path) ? readItem : readListedFile)(locate(options.root, path))),
  stat: ({ options, paths }) =>
    attemptEach(paths, (path) => {
      const { ino, size, mode } = lstatSync(locate(options.root, path));
      return { inode: ino, size, mode };
    }),
  copy: copyBatch,
};

export function runBatch<Name extends keyof Jobs>(batch: Batch<Name>): Results<Name> {
  return JOBS[batch.job](batch);
}

function attemptEach<Result>(paths: BytePath[], step: (path: BytePath) => Result | undefined): (Result | Failure)[] {
  return paths.map((path) => {
    try {
      return step(path) ?? 'ENOENT';
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (code === undefined || syscall === undefined) throw error;
      return code;
    }
  });
}

export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) done += writeSync(descriptor, bytes, done, bytes.length - done);
}

const packBuffer = Buffer.allocUnsafeSlow(PIECE_BYTES);

/** Keeps what small files held when they were copied, so that a patch needs nothing that the user may since edit. */
class Pack {
  readonly #descriptor: number;
  #buffered = 0;
  length = 0;

  constructor(path: string) {
    this.#descriptor = openSync(path, 'w', 0o600);
  }

  add(content: Buffer): void {
    if (this.#buffered + content.length > PIECE_BYTES) this.#flush();
    packBuffer.set(content, this.#buffered);
    this.#buffered += content.length;
    this.length += content.length;
  }

  close(): void {
    this.#flush();
    closeSync(this.#descriptor);
  }

  #flush(): void {
    writeAll(this.#descriptor, packBuffer.subarray(0, this.#buffered));
    this.#buffered = 0;
  }
}

function copyBatch({ options: { root, to, packs }, number, paths, irregular }: Batch<'copy'>): Results<'copy'> {
  const pack = packs === undefined ? undefined : new Pack(`${packs}/${number}`);

  function copyOne(path: BytePath): CopiedItem | undefined {
    const target = locate(to, path);
    const offset = pack?.length ?? 0;
    let source: Stats | undefined;
    let descriptor: number | undefined;
    try {
      const item = (irregular.has(path) ? readItem : readListedFile)(locate(root, path), (stats) => {
        source = stats;
        if (stats.isFile()) descriptor = openSync(target, 'wx', (stats.mode & 0o777) | 0o400);
        return (piece) => {
          if (descriptor === undefined) symlinkSync(piece, target);
          else writeAll(descriptor, piece);
          if (stats.size <= PIECE_BYTES) pack?.add(piece);
        };
      });
      if (item === undefined || source === undefined) return undefined;
      // Build tools compare these times, and git trusts its index by them.
      if (descriptor !== undefined) futimesSync(descriptor, source.atimeMs / 1000, source.mtimeMs / 1000);
      const { kind, digest, mode, size } = item;
      const packed = pack !== undefined && source.size <= PIECE_BYTES;
      return { kind, digest, mode, size, pack: packed ? number : -1, offset };
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  const results = attemptEach(paths, copyOne);
  pack?.close();
  return results;
}
