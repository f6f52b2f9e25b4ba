import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../../store/file-error.ts';
import { makeFolder } from '../../store/make-folder.ts';
import type { Measures } from './sample.ts';

export type CachedRun = [seed: number, measures: Measures];

/**
 * Finished runs, in a file for each cell, so that a sweep resumes, and a wider one builds on it. Lines are only
 * appended, a batch in one write, so sweeps can share a folder without a lock.
 */
export class RunCache {
  readonly #folder: string;

  constructor(directory: string, build: string) {
    this.#folder = join(directory, 'sweep-cache', build);
    attempt('create', this.#folder, (path) => makeFolder(path));
  }

  *read(cell: string): Iterable<CachedRun> {
    if (!existsSync(this.#path(cell))) return;
    const bytes = attempt('read', this.#path(cell), (path) => readFileSync(path));
    // Line by line, since the whole may be longer than a string can be.
    for (let start = 0, end = bytes.indexOf('\n'); end >= 0; start = end + 1, end = bytes.indexOf('\n', start)) {
      if (end > start) yield* parseLine(bytes.toString('utf8', start, end));
    }
  }

  add(cell: string, runs: readonly CachedRun[]): void {
    // The first newline ends any line that a crash cut short.
    attempt('write', this.#path(cell), (path) => appendFileSync(path, `\n${JSON.stringify(runs)}\n`));
  }

  forget(cell: string): void {
    attempt('remove', this.#path(cell), (path) => rmSync(path, { force: true }));
  }

  #path(cell: string): string {
    return join(this.#folder, `${cell}.runs`);
  }
}

/** The runs of a line that was cut short are simply played again. */
function parseLine(line: string): CachedRun[] {
  try {
    return JSON.parse(line);
  } catch {
    return [];
  }
}

function attempt<Result>(action: string, path: string, step: (path: string) => Result): Result {
  try {
    return step(path);
  } catch (error) {
    throw fileError(error, action, path);
  }
}
