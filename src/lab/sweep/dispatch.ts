import { VacantError } from '../../log/vacant-error.ts';
import type { Batch, Runner } from './batch.ts';
import type { Measures } from './sample.ts';

/** Seeds that have yet to be handed out, and what to do with their runs. */
export interface Backlog extends Batch {
  accept(seeds: number[], runs: Measures[][]): void;
}

/** Long enough to hide the cost of a hand-over, and short enough that no thread waits long for the last one. */
const BATCH_MS = 60;
const MAX_BATCH_RUNS = 256;
/** A runner may come to want more while its only batch is still out. */
const REFILL_MS = 100;

/** Keeps the runner full until every backlog is done, and stops at the first failure. */
export function dispatch(backlogs: readonly Backlog[], runner: Runner, signal?: AbortSignal): Promise<void> {
  const waiting = new Set(backlogs.filter(({ seeds }) => seeds.length > 0));
  let running = 0;
  let batchRuns = 1;
  let playsLeft = backlogs.reduce((sum, { seeds }) => sum + seeds.length, 0);
  let refill: NodeJS.Timeout | undefined;
  let onAbort = (): void => {};

  async function runNext(backlog: Backlog): Promise<void> {
    const plays = Math.ceil(batchRuns / backlog.cells.length);
    const { accept, ...batch } = { ...backlog, seeds: backlog.seeds.splice(0, plays) };
    playsLeft -= batch.seeds.length;
    if (backlog.seeds.length === 0) waiting.delete(backlog);
    running++;
    const { runs, elapsed_ms, error } = await runner.run(batch);
    const handedBack = batch.seeds.splice(runs.length);
    if (runs.length > 0) accept(batch.seeds, runs);
    if (error !== undefined) throw new VacantError(error.code, error.message, error.kind);
    backlog.seeds.unshift(...handedBack);
    playsLeft += handedBack.length;
    if (handedBack.length > 0) waiting.add(backlog);
    batchRuns = Math.min(MAX_BATCH_RUNS, Math.ceil((BATCH_MS * runs.length * batch.cells.length) / elapsed_ms));
    running--;
  }

  return new Promise<void>((resolve, reject) => {
    let stopped = false;
    function stop(error: unknown): void {
      stopped = true;
      reject(error);
    }
    function fill(): void {
      while (!stopped && running < (runner.wanted?.(playsLeft) ?? runner.capacity) && waiting.size > 0) {
        runNext(waiting.values().next().value!).then(fill, stop);
      }
      if (running === 0 && waiting.size === 0) resolve();
    }
    signal?.throwIfAborted();
    onAbort = (): void => stop(signal?.reason);
    signal?.addEventListener('abort', onAbort);
    refill = setInterval(fill, REFILL_MS).unref();
    fill();
  }).finally(() => {
    clearInterval(refill);
    signal?.removeEventListener('abort', onAbort);
  });
}
