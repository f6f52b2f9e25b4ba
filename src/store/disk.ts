import { closeSync, fdatasync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { VacantError } from '../log/vacant-error.ts';
import { fileError } from './file-error.ts';
import { FileLock } from './file-lock.ts';
import { openRunWriter } from './run-writer.ts';

/** All that the live store asks of a file system, so that a test can stand in for one. */
export interface Disk {
  /** Durably, whole or not at all. Throws `already_exists` rather than overwrite. */
  create(path: string, bytes: Uint8Array): void;
  open(path: string, access: 'read' | 'write'): DiskFile;
}

export interface DiskFile {
  size(): number;
  /** Shorter than `length` only at the end of the file. */
  read(offset: number, length: number): Uint8Array;
  write(offset: number, bytes: Uint8Array): void;
  truncate(size: number): void;
  sync(): Promise<void>;
  /** Shuts out every other writer, until `unlock` or the death of the process. */
  lock(): Promise<void>;
  unlock(): void;
  close(): void;
}

const syncData = promisify(fdatasync);

export const realDisk: Disk = {
  create(path: string, bytes: Uint8Array): void {
    const writer = openRunWriter(dirname(path), basename(path), { replace: false, secret: true });
    writer.write(bytes);
    writer.commit();
  },

  open(path: string, access: 'read' | 'write'): DiskFile {
    function attempt<Result>(step: () => Result): Result {
      try {
        return step();
      } catch (error) {
        throw fileError(error, access, path);
      }
    }
    const rethrow = (error: unknown): never => {
      throw fileError(error, access, path);
    };
    const descriptor = attempt(() => openSync(path, access === 'read' ? 'r' : 'r+'));
    const lock = new FileLock(path, descriptor);
    return {
      size: () => attempt(() => sizeOf(path, descriptor)),
      read: (offset, length) => attempt(() => readAt(descriptor, offset, length)),
      write: (offset, bytes) => attempt(() => writeAt(descriptor, offset, bytes)),
      truncate: (size) => attempt(() => ftruncateSync(descriptor, size)),
      sync: () => syncData(descriptor).catch(rethrow),
      lock: () => lock.acquire().catch(rethrow),
      unlock: () => lock.release(),
      close(): void {
        lock.close();
        closeSync(descriptor);
      },
    };
  },
};

function sizeOf(path: string, descriptor: number): number {
  const { size, nlink } = fstatSync(descriptor);
  // Writes to a file without a name would succeed, and be lost.
  if (nlink === 0) throw new VacantError('log_removed', `${path} was deleted or replaced while open. Open it again.`);
  return size;
}

function readAt(descriptor: number, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let filled = 0;
  while (filled < length) {
    const read = readSync(descriptor, bytes, filled, length - filled, offset + filled);
    if (read === 0) break;
    filled += read;
  }
  return bytes.subarray(0, filled);
}

function writeAt(descriptor: number, offset: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) {
    done += writeSync(descriptor, bytes, done, bytes.length - done, offset + done);
  }
}
