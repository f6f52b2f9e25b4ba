import { hostname } from 'node:os';
import { VacantError } from '../../log/vacant-error.ts';
import { OwnCode } from '../own-code/own-code.ts';
import type { BatchResult } from '../sweep/batch.ts';
import { buildDigest } from '../sweep/build-digest.ts';
import { openThreadRunner } from '../sweep/thread-runner.ts';
import { connect, type Job, QUEUE_NAME, queueName } from './connection.ts';

export interface QueueWorkerOptions {
  queue: string;
  /** Threads. One a core by default. */
  workers?: number;
  /** The user's files that sweeps may ask for. */
  load?: readonly string[];
  onNote?(message: string): void;
}

export interface QueueWorker {
  /** The address, without its password. */
  queue: string;
  threads: number;
  build: string;
  runs(): number;
  /** Finishes the jobs in hand first. */
  close(): Promise<void>;
}

/** A dead worker's jobs go to another after about this long. Playing a batch twice is harmless, so it is short. */
const LOCK_MS = 4000;
const STALL_CHECK_MS = 1000;
const MAX_STALLS = 10;

/** Takes batches from the queue. They are played on threads, so that this one is free to renew its locks. */
export async function serveQueue({ queue, workers, load, onNote }: QueueWorkerOptions): Promise<QueueWorker> {
  const name = queueName(queue);
  const build = buildDigest();
  const { sources } = await OwnCode.from(load);
  const { bullmq, redis } = await connect(queue, true);
  const runner = await openThreadRunner(sources, build, workers);
  let runs = 0;

  async function play(job: Job): Promise<BatchResult> {
    if (job.build !== build) {
      const builds = `The worker on ${hostname()} is build ${build} of Vacant, and the sweep is build ${job.build}`;
      throw new VacantError('build_mismatch', `${builds}. Install the same package on both.`);
    }
    if (!job.sources.every((digest) => sources.some(({ sha256 }) => sha256 === digest))) {
      const problem = `The worker on ${hostname()} lacks one of the sweep's own files, or has another version of it`;
      throw new VacantError('source_mismatch', `${problem}. Restart the worker with --load FILE.`);
    }
    const result = await runner.run(job);
    runs += result.runs.length * job.cells.length;
    return result;
  }

  function refuse(cause: unknown): BatchResult {
    if (!(cause instanceof VacantError)) throw cause;
    const { code, message, kind } = cause;
    return { runs: [], elapsed_ms: 0, error: { code, message, kind } };
  }

  const worker = new bullmq.Worker<Job, BatchResult>(QUEUE_NAME, ({ data }) => play(data).catch(refuse), {
    connection: redis,
    concurrency: runner.capacity,
    lockDuration: LOCK_MS,
    stalledInterval: STALL_CHECK_MS,
    maxStalledCount: MAX_STALLS,
  });
  let lastProblem = '';
  worker.on('error', ({ message }) => {
    if (message !== lastProblem) onNote?.(`Trouble with the queue at ${name}: ${message}. Still trying.`);
    lastProblem = message;
  });
  await worker.waitUntilReady();

  return {
    queue: name,
    threads: runner.capacity,
    build,
    runs: () => runs,
    async close(): Promise<void> {
      // Without a connection, finished jobs could not be handed in anyway.
      await worker.close(redis.status !== 'ready');
      redis.disconnect();
      await runner.close();
    },
  };
}
