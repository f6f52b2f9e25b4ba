import { availableParallelism } from 'node:os';
import { VacantError } from '../../log/vacant-error.ts';
import { workerUrl } from '../../store/worker-url.ts';
import type { Source } from '../own-code/compile-source.ts';
import type { Runner } from './batch.ts';
import { describeCell } from './grid.ts';

/** Threads start as batches come, so a short sweep pays for few of them. */
export async function openThreadRunner(
  sources: readonly Source[],
  build: string,
  threads = availableParallelism(),
): Promise<Runner> {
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
  return {
    capacity: threads,
    run: (batch) =>
      pool.run(batch).catch((cause: Error) => {
        const message = `A thread died in ${batch.scenario} with ${describeCell(batch.set)}: ${cause.message}.`;
        throw new VacantError('worker_died', message, 'failure', { cause });
      }),
    close: () => pool.destroy(),
  };
}
