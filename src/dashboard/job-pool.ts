import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import { workerUrl } from '../store/worker-url.ts';
import { JOB_ACCESS, type JobName, type Place, type Progress, type Query } from './protocol.ts';

export interface Task {
  name: JobName;
  query: Query;
  place: Place;
  /** Progress comes out of it, and any message into it asks the job to stop. */
  port: MessagePort;
}

/** Work has threads of its own, so that a long run never keeps a reader waiting. */
export class JobPool {
  private readonly place: Place;
  private readonly readers = startThreads(2, 4);
  private readonly writers = startThreads(0, 2);
  private readonly working = new Set<Promise<string>>();

  constructor(place: Place) {
    this.place = place;
  }

  /** Resolves to the answer's last line. */
  async run(
    name: JobName,
    query: Query,
    signal: AbortSignal,
    onProgress: (progress: Progress) => void,
  ): Promise<string> {
    const { port1, port2: port } = new MessageChannel();
    port1.on('message', onProgress);
    const task: Task = { name, query, place: this.place, port };
    const transferList = [port] as never;
    const isWork = JOB_ACCESS[name] === 'work';
    const done = isWork ? this.writers.run(task, { transferList }) : this.readers.run(task, { transferList, signal });
    if (isWork) {
      this.working.add(done);
      signal.addEventListener('abort', () => port1.postMessage('stop'));
    }
    try {
      return await done;
    } finally {
      this.working.delete(done);
      port1.close();
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.working);
    await Promise.all([this.readers.destroy(), this.writers.destroy()]);
  }
}

function startThreads(minThreads: number, maxThreads: number): Tinypool {
  return new Tinypool({ filename: workerUrl('dashboard').href, minThreads, maxThreads, idleTimeout: 60_000 });
}
