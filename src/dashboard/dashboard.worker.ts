import type { Task } from './job-pool.ts';
import { JOBS } from './jobs/jobs.ts';
import { failureOf, type Progress } from './protocol.ts';

const REPORT_EVERY_MS = 100;

/** Returns JSON text, so that the server's thread never handles a large result. */
export default async function runJob({ name, query, place, port }: Task): Promise<string> {
  const stop = new AbortController();
  port.on('message', () => stop.abort());
  let reportedAt = 0;
  function report(read: () => Progress): void {
    if (Date.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = Date.now();
    port.postMessage(read());
  }
  try {
    return JSON.stringify({ result: await JOBS[name](query, { ...place, signal: stop.signal, report }) });
  } catch (error) {
    return JSON.stringify({ error: failureOf(error) });
  } finally {
    port.close();
  }
}
