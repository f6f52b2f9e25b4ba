import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { VacantError } from '../../log/vacant-error.ts';
import { workerUrl } from '../../store/worker-url.ts';
import type { ProtocolName } from '../protocols/protocol.ts';
import type { Inspection } from './records.ts';

export type Step = { id: number } & (
  | { step: 'open'; protocol: ProtocolName; model: string | null; encoding: string | null }
  | { step: 'head'; type: string | null; encoding: string | null }
  | { step: 'request' | 'response'; length: number }
  | { step: 'close' }
);

/** `bytes` holds the chunks of the steps that have a length, one after another. */
export interface Batch {
  steps: Step[];
  bytes: Uint8Array;
}

export interface Findings extends Inspection {
  /** Whether the response held its protocol's last event. */
  finished: boolean;
}

export interface Report {
  bytes: number;
  findings: [id: number, findings: Findings][];
}

const BATCH_BYTES = 512 << 10;
const BATCH_MS = 20;
/** Past this, the relay waits for the disk. */
const MAX_BACKLOG_BYTES = 8 << 20;

/** Hashes, stores and reads bodies on another thread, so that none of it delays a call. */
export class Recorder {
  /** Set once recording has failed. Nothing may be relayed after that. */
  failure: VacantError | undefined;
  readonly #worker: Worker;
  readonly #awaited = new Map<number, (findings: Findings | undefined) => void>();
  #steps: Step[] = [];
  #chunks: Uint8Array[] = [];
  #batch_bytes = 0;
  #backlog_bytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #waiting: (() => void)[] = [];

  constructor(folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A small young generation is collected often, which frees the chunks that have been written.
    const resourceLimits = { maxYoungGenerationSizeMb: 4 };
    this.#worker = new Worker(workerUrl('recorder'), { workerData: folder, execArgv: [], resourceLimits });
    this.#worker.setMaxListeners(0).on('message', (report: Report) => this.#receive(report));
    this.#worker.on('error', (cause) => {
      const message = `Cannot record model calls in ${folder}: ${cause.message}`;
      this.failure = new VacantError('cannot_record', message, 'failure', { cause });
      for (const resolve of [...this.#awaited.values(), ...this.#waiting]) resolve(undefined);
    });
  }

  note(step: Step): void {
    this.#steps.push(step);
    this.#timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  /** Returns false when the sender should wait for `whenDrained`. */
  write(id: number, step: 'request' | 'response', chunk: Uint8Array): boolean {
    this.note({ id, step, length: chunk.length });
    this.#chunks.push(chunk);
    this.#batch_bytes += chunk.length;
    if (this.#batch_bytes >= BATCH_BYTES) this.flush();
    return this.#backlog_bytes < MAX_BACKLOG_BYTES || this.failure !== undefined;
  }

  whenDrained(resume: () => void): void {
    this.#waiting.push(resume);
  }

  /** `done` gets undefined when recording has failed. */
  finish(id: number, done: (findings: Findings | undefined) => void): void {
    if (this.failure) return void done(undefined);
    this.#awaited.set(id, done);
    this.note({ id, step: 'close' });
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#steps.length === 0) return;
    // Memory of its own, not a slice of the shared pool, so that it can be handed over without a second copy.
    const bytes = Buffer.allocUnsafeSlow(this.#batch_bytes);
    let offset = 0;
    for (const chunk of this.#chunks) {
      bytes.set(chunk, offset);
      offset += chunk.length;
    }
    this.#backlog_bytes += offset;
    this.#worker.postMessage({ steps: this.#steps, bytes } satisfies Batch, [bytes.buffer as ArrayBuffer]);
    this.#steps = [];
    this.#chunks = [];
    this.#batch_bytes = 0;
  }

  /** Resolves once every exchange that has ended so far is recorded. */
  async settle(): Promise<void> {
    if (this.#awaited.size === 0 || this.failure) return;
    const last = [...this.#awaited.keys()].at(-1)!;
    this.flush();
    while (this.#awaited.has(last) && !this.failure) await once(this.#worker, 'message').catch(() => {});
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    await this.#worker.terminate();
  }

  #receive({ bytes, findings }: Report): void {
    this.#backlog_bytes -= bytes;
    for (const [id, found] of findings) {
      const done = this.#awaited.get(id)!;
      this.#awaited.delete(id);
      done(found);
    }
    if (this.#backlog_bytes < MAX_BACKLOG_BYTES) for (const resume of this.#waiting.splice(0)) resume();
  }
}
