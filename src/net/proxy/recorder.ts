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

/** The answer to a batch, whose bytes are then free. */
export type Report = [id: number, findings: Findings][];

const BATCH_MS = 20;
const SLAB_BYTES = 512 << 10;
/** Past this, the relay waits for the disk. */
const MAX_SLABS_SENT = 24;

/** Chunks are copied into shared memory that is used again: holding on to them made collection the main cost. */
const newSlab = (): Uint8Array => new Uint8Array(new SharedArrayBuffer(SLAB_BYTES));

/** Hashes, stores and reads bodies on another thread, so that none of it delays a call. */
export class Recorder {
  /** Set once recording has failed. Nothing may be relayed after that. */
  failure: VacantError | undefined;
  readonly #worker: Worker;
  readonly #awaited = new Map<number, (findings: Findings | undefined) => void>();
  #steps: Step[] = [];
  #slab = newSlab();
  #used = 0;
  readonly #sent: Uint8Array[] = [];
  readonly #spare: Uint8Array[] = [];
  #timer: NodeJS.Timeout | undefined;
  #waiting: (() => void)[] = [];

  constructor(folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Left alone, the young generation keeps growing during a long stream.
    const resourceLimits = { maxYoungGenerationSizeMb: 6 };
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
  write(id: number, step: 'request' | 'response', chunk: Buffer): boolean {
    if (this.failure) return true;
    for (let offset = 0; offset < chunk.length; ) {
      const length = chunk.copy(this.#slab, this.#used, offset);
      this.note({ id, step, length });
      offset += length;
      this.#used += length;
      if (this.#used === SLAB_BYTES) this.flush();
    }
    return this.#sent.length < MAX_SLABS_SENT;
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
    if (this.#steps.length === 0 || this.failure) return;
    this.#worker.postMessage({ steps: this.#steps, bytes: this.#slab } satisfies Batch);
    this.#sent.push(this.#slab);
    this.#slab = this.#spare.pop() ?? newSlab();
    this.#steps = [];
    this.#used = 0;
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

  #receive(report: Report): void {
    this.#spare.push(this.#sent.shift()!);
    for (const [id, found] of report) {
      const done = this.#awaited.get(id)!;
      this.#awaited.delete(id);
      done(found);
    }
    if (this.#sent.length < MAX_SLABS_SENT) for (const resume of this.#waiting.splice(0)) resume();
  }
}
