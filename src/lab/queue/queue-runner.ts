import { randomUUID } from 'node:crypto';
import { VacantError } from '../../log/vacant-error.ts';
import type { Batch, BatchResult, Runner } from '../sweep/batch.ts';
import { connect, type Job, QUEUE_NAME, queueName } from './connection.ts';

/** Jobs out at once, which bounds the threads that one sweep can keep busy. */
const CAPACITY = 256;
const POLL_MS = 50;
const PATIENCE_MS = 3000;
/** The sweep removes each job as it collects it. This is for those of a sweep that was killed. */
const KEPT = { age: 3600 };

interface Waiter {
  added: Promise<unknown>;
  resolve(result: BatchResult): void;
  reject(error: Error): void;
}

/**
 * Hands batches to `vacant worker` processes. Results are polled for, since BullMQ's event stream is trimmed, and a
 * reader that falls behind would wait for ever.
 */
export async function openQueueRunner(url: string, build: string, onNote?: (message: string) => void): Promise<Runner> {
  const name = queueName(url);
  const { bullmq, redis } = await connect(url, false);
  const queue = new bullmq.Queue<Job, BatchResult>(QUEUE_NAME, {
    connection: redis,
    streams: { events: { maxLen: 100 } },
  });
  const waiters = new Map<string, Waiter>();
  let lastResultMs = performance.now();
  let noted = false;
  let closed = false;

  function fail(cause: Error): void {
    const advice = 'Finished runs are kept; run the same command again to go on';
    const error = new VacantError(
      'queue_failed',
      `The queue at ${name} failed: ${cause.message.replace(/\.$/, '')}. ${advice}.`,
    );
    for (const { reject } of waiters.values()) reject(error);
  }

  async function collect(id: string): Promise<void> {
    const job = await queue.getJob(id);
    if (job === undefined) throw new Error('a job was removed before its result was read');
    if (job.returnvalue === null) throw new Error(job.failedReason);
    waiters.get(id)?.resolve(job.returnvalue);
    waiters.delete(id);
    lastResultMs = performance.now();
    await queue.remove(id);
  }

  async function poll(): Promise<void> {
    const finished = await queue.getRanges(['completed', 'failed'], 0, -1);
    await Promise.all(finished.filter((id) => waiters.has(id)).map(collect));
    if (waiters.size === 0 || performance.now() - lastResultMs < PATIENCE_MS) return;
    lastResultMs = performance.now();
    const states = await Promise.all([...waiters].map(([id, { added }]) => added.then(() => queue.getJobState(id))));
    if (states.includes('unknown')) throw new Error('a job was removed before it was done');
    if (noted || !states.every((state) => state === 'waiting')) return;
    noted = true;
    onNote?.(`Waiting for a free worker. Start one with \`vacant worker --queue ${name}\`.`);
  }

  const tick = (): unknown =>
    poll()
      .catch(fail)
      .then(() => closed || timer.refresh());
  const timer: NodeJS.Timeout = setTimeout(tick, POLL_MS);
  queue.on('error', fail);

  return {
    capacity: CAPACITY,
    run: (batch: Batch) =>
      new Promise((resolve, reject) => {
        const jobId = `batch-${randomUUID()}`;
        const added = queue.add('batch', { ...batch, build }, { jobId, removeOnComplete: KEPT, removeOnFail: KEPT });
        waiters.set(jobId, { added: added.catch(fail), resolve, reject });
      }),
    async close(): Promise<void> {
      closed = true;
      clearTimeout(timer);
      await Promise.allSettled([...waiters.keys()].map((id) => queue.remove(id)));
      await queue.close();
      if (redis.status !== 'end') redis.disconnect();
    },
  };
}
