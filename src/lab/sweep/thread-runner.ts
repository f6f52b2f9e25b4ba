import { availableParallelism } from 'node:os';
import { VacantError } from '../../log/vacant-error.ts';
import { workerUrl } from '../../store/worker-url.ts';
import type { Source } from '../own-code/compile-source.ts';
import type { BatchResult, Runner } from './batch.ts';
import { describeCell } from './grid.ts';

/** Until then, the first thread's pace says more about its warming up than about the work. */
const SETTLE_MS = 500;
/** Each thread spends most of a second compiling, which only this much more work repays. */
const WORTH_SHARING_MS = 1500;

/** Threads start as batches come. Unless a number was asked for, a short sweep gets only one. */
export async function openThreadRunner(sources: readonly Source[], build: string, asked?: number): Promise<Runner> {
  const threads = asked ?? availableParallelism();
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: workerUrl('sweep').href,
    workerData: { sources, build },
    minThreads: 1,
    maxThreads: threads,
    idleTimeout: 60_000,
    // Gives a scenario's short-lived objects room to die young.
    resourceLimits: { maxYoungGenerationSizeMb: 96 },
  });
  // A thread that dies rejects its batch as well, and is reported there.
  pool.on('error', () => {});
  const openedAt = performance.now();
  let isShared = asked !== undefined;
  let latest = { sentAt: openedAt, plays: 1 };
  let msPerPlay = 0;
  return {
    capacity: threads,
    wanted(playsLeft) {
      const now = performance.now();
      const leftMs = playsLeft * Math.max(msPerPlay, (now - latest.sentAt) / latest.plays);
      // The time spent counts as well, since a search comes as many short rounds.
      isShared ||= now - openedAt > SETTLE_MS && Math.max(leftMs, now - openedAt) > WORTH_SHARING_MS;
      return isShared ? threads : 1;
    },
    async run(batch) {
      latest = { sentAt: performance.now(), plays: batch.seeds.length };
      const result: BatchResult = await pool.run(batch).catch((cause: Error) => {
        const cells = batch.cells.map(describeCell).join(', or ');
        const message = `A thread died in ${batch.scenario} with ${cells}: ${cause.message}.`;
        throw new VacantError('worker_died', message, 'failure', { cause });
      });
      msPerPlay = result.elapsed_ms / Math.max(1, result.runs.length);
      return result;
    },
    close: () => pool.destroy(),
  };
}
