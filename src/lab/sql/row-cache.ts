import { accessSync, constants, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { digestOf } from '../../engine/digest.ts';
import { DAY_MS } from '../../engine/time.ts';
import { makeFolder } from '../../store/make-folder.ts';
import type { Source } from '../own-code/compile-source.ts';
import type { RunTable } from './run-tables.ts';

/** A smaller log is verified again in less time than its rows take to store. */
const LEAST_CACHED_BYTES = 2_000_000;
const KEPT_MS = 7 * DAY_MS;

/**
 * The rows of large logs that have been verified, as Parquet. They are kept in the home, not beside the logs, so that a
 * folder from someone else cannot bring rows that were never checked.
 */
export class RowCache {
  readonly #folder: string;
  readonly #code: string;
  /** Keys that this process may yet read. */
  readonly #used = new Set<string>();

  constructor(home: string, sources: readonly Source[]) {
    this.#folder = join(home, 'cache', 'sql');
    // The built script imports the rest by names that hash their content, so any change of code changes this.
    this.#code = digestOf(
      [readFileSync(new URL(import.meta.url), 'utf8'), ...sources.map(({ sha256 }) => sha256)].join(),
    );
  }

  /** Changes with any write to the log, since even its owner cannot set a file's ctime. `undefined` for a small log. */
  keyOf(log: string): string | undefined {
    const { ino, size, mtimeNs, ctimeNs } = statSync(log, { bigint: true });
    if (size < LEAST_CACHED_BYTES) return undefined;
    const state = [ino, size, mtimeNs, ctimeNs, this.#code].join();
    return `${digestOf(resolve(log)).slice(0, 16)}.${digestOf(state).slice(0, 32)}`;
  }

  pathOf(key: string, table: RunTable): string {
    return join(this.#folder, `${key}.${table}.parquet`);
  }

  has(key: string, table: RunTable): boolean {
    this.#used.add(key);
    return existsSync(this.pathOf(key, table));
  }

  /** Drops old rows, and those of this log's earlier states. `false` if the home cannot be written to. */
  makeRoom(key: string): boolean {
    const sameLog = key.slice(0, key.indexOf('.'));
    try {
      makeFolder(this.#folder, 0o700);
      for (const name of readdirSync(this.#folder)) {
        const path = join(this.#folder, name);
        const outdated = name.startsWith(sameLog) && !name.startsWith(key);
        if (outdated || (!this.#used.has(name.slice(0, key.length)) && statSync(path).mtimeMs < Date.now() - KEPT_MS))
          rmSync(path, { force: true });
      }
      accessSync(this.#folder, constants.W_OK);
      return true;
    } catch {
      return false;
    }
  }
}
