import { availableParallelism } from 'node:os';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Tinypool } from 'tinypool';
import { fileError } from '../../store/file-error.ts';
import { workerUrl } from '../../store/worker-url.ts';
import { type BytePath, pathText } from './byte-path.ts';
import { type Batch, type Failure, type Jobs, type Results, runBatch } from './file-jobs.ts';
import type { Listed } from './walk.ts';

const BATCH_FILES = 256;
/** Fewer files than this are done before a thread would have started. */
const THREADED_FILES = 3000;
const MAX_THREADS = 7;
/** A thread has its next batch in hand while the main one is busy with its own. */
const BATCHES_AHEAD = 3;

/** Shares a job's files between this thread and, for a large tree, one more for each further core. */
export class FilePool {
  readonly #threads = Math.min(availableParallelism() - 1, MAX_THREADS);
  #pool: Promise<Tinypool> | undefined;
  metLargeTree = false;

  /** Starts the threads early, once this many files are known to be coming. */
  async expect(files: number): Promise<void> {
    if (files < THREADED_FILES) return;
    this.metLargeTree = true;
    if (this.#threads === 0) return;
    this.#pool ??= import('tinypool').then(
      ({ Tinypool }) =>
        new Tinypool({
          filename: workerUrl('files').href,
          minThreads: this.#threads,
          maxThreads: this.#threads,
          concurrentTasksPerWorker: BATCHES_AHEAD,
        }),
    );
    await this.#pool;
  }

  async run<Name extends keyof Jobs>(
    job: Name,
    options: Jobs[Name]['options'],
    files: readonly Listed[],
  ): Promise<Results<Name>> {
    await this.expect(files.length);
    const pool = files.length < THREADED_FILES ? undefined : await this.#pool;
    const results: Results<Name>[] = [];
    let next = 0;

    async function takeBatches(perform: (batch: Batch<Name>) => Promise<Results<Name>>): Promise<void> {
      while (next * BATCH_FILES < files.length) {
        const number = next++;
        const taken = files.slice(number * BATCH_FILES, next * BATCH_FILES);
        const irregular = new Set(taken.filter(({ type }) => type !== 'file').map(({ path }) => path));
        results[number] = await perform({ job, options, number, paths: taken.map(({ path }) => path), irregular });
      }
    }

    const lanes = pool === undefined ? 0 : this.#threads * BATCHES_AHEAD;
    await Promise.all([
      ...Array.from({ length: lanes }, () => takeBatches((batch) => pool!.run(batch))),
      takeBatches((batch) => yieldToEvents().then(() => runBatch(batch))),
    ]);
    return results.flat() as Results<Name>;
  }

  async close(): Promise<void> {
    await (await this.#pool)?.destroy();
  }
}

export function failureError(code: Failure, action: string, root: string, path: BytePath): unknown {
  return fileError(Object.assign(new Error(code), { code, syscall: action }), action, `${root}/${pathText(path)}`);
}
