import { randomBytes } from 'node:crypto';
import { closeSync, fsyncSync, linkSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { VacantError } from '../log/vacant-error.ts';
import { fileError } from './file-error.ts';
import { makeFolder } from './make-folder.ts';

export interface RunWriter {
  /** Where the file will be after `commit`. */
  readonly path: string;
  write(bytes: Uint8Array): void;
  /** Syncs the file and puts it in place, whole. */
  commit(): void;
  /** Removes what was written aside. Safe at any time, so it can stand in a `finally`. */
  abandon(): void;
}

export interface RunWriterOptions {
  /** `false` makes `commit` refuse a path that exists. */
  replace?: boolean;
  /** For the owner's eyes only: mode 0600, in folders of 0700. */
  secret?: boolean;
}

/** Writes a file aside and renames it, so that `path` never holds half of one. A failure leaves nothing behind. */
export function openRunWriter(directory: string, fileName: string, options: RunWriterOptions = {}): RunWriter {
  const { replace = true, secret = false } = options;
  const path = join(directory, fileName);
  const aside = join(directory, `.${fileName}.${process.pid}.${randomBytes(4).toString('hex')}.partial`);
  let descriptor: number | undefined;

  function abandon(): void {
    if (descriptor === undefined) return;
    const closing = descriptor;
    descriptor = undefined;
    try {
      closeSync(closing);
    } finally {
      rmSync(aside, { force: true });
    }
  }

  function attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      abandon();
      throw fileError(error, 'write', path);
    }
  }

  function stillOpen(): number {
    if (descriptor !== undefined) return descriptor;
    throw new VacantError('writer_closed', `The writer of ${path} was already committed or abandoned.`);
  }

  attempt(() => {
    makeFolder(directory, secret ? 0o700 : 0o777);
    descriptor = openSync(aside, 'wx', secret ? 0o600 : 0o666);
  });

  return {
    path,
    write: (bytes: Uint8Array): void => attempt(() => writeFileSync(stillOpen(), bytes)),
    commit: (): void =>
      attempt(() => {
        fsyncSync(stillOpen());
        if (replace) renameSync(aside, path);
        else linkNew(aside, path);
        abandon();
        syncDirectory(directory);
      }),
    abandon,
  };
}

function linkNew(aside: string, path: string): void {
  try {
    linkSync(aside, path);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EEXIST') throw cause;
    throw new VacantError('already_exists', `${path} already exists. Choose another name.`, 'failure', { cause });
  }
}

/** A new name is durable only once its folder is synced. Windows has no such call. */
export function syncDirectory(directory: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(directory, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
