import { writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { VacantError } from '../../log/vacant-error.ts';
import { neutralise } from './neutralise.ts';
import type { Line } from './view.ts';

const BUFFER_CHARACTERS = 32_768;
const RETRY_MS = 1;
const sleeper = new Int32Array(new SharedArrayBuffer(4));

/** The other end of the pipe has closed, as `head` does. The command unwinds and ends quietly. */
export class ReaderGone extends Error {}

/**
 * A buffered, blocking writer on a descriptor. `process.stdout` would queue without bound under a synchronous loop,
 * and report a closed pipe only after it.
 */
export class Sink {
  readonly isTerminal: boolean;
  readonly hasColour: boolean;
  readonly #descriptor: number;
  #pending = '';
  #flushScheduled = false;
  #failure: Error | undefined;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
    this.isTerminal = isatty(descriptor);
    this.hasColour = this.isTerminal && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  }

  /** A line as safe text, in colour where that is wanted. */
  paint(line: Line): string {
    if (typeof line === 'string') return neutralise(line);
    if (!('style' in line)) return line.map((span) => this.paint(span)).join('');
    return this.hasColour ? `\x1b[${line.style}m${neutralise(line.text)}\x1b[0m` : neutralise(line.text);
  }

  writeRaw(data: string | Uint8Array): void {
    if (this.#failure) throw this.#failure;
    if (typeof data !== 'string') {
      this.flush();
      this.#writeAll(data);
      return;
    }
    this.#pending += data;
    if (this.#pending.length >= BUFFER_CHARACTERS) this.flush();
    else if (!this.#flushScheduled) this.#flushWhenIdle();
  }

  flush(): void {
    if (this.#failure) throw this.#failure;
    const bytes = Buffer.from(this.#pending);
    this.#pending = '';
    this.#writeAll(bytes);
  }

  tryFlush(): void {
    try {
      this.flush();
    } catch {
      // The failure is kept, and thrown by the next write or flush.
    }
  }

  #flushWhenIdle(): void {
    this.#flushScheduled = true;
    setImmediate(() => {
      this.#flushScheduled = false;
      this.tryFlush();
    });
  }

  #writeAll(bytes: Uint8Array): void {
    for (let offset = 0; offset < bytes.length; ) {
      try {
        offset += writeSync(this.#descriptor, bytes, offset);
      } catch (error) {
        this.#waitOrFail(error as NodeJS.ErrnoException);
      }
    }
  }

  #waitOrFail(cause: NodeJS.ErrnoException): void {
    if (cause.code === 'EAGAIN') {
      Atomics.wait(sleeper, 0, 0, RETRY_MS);
      return;
    }
    const message = `The output is incomplete (${cause.message}). Free some space or send it elsewhere.`;
    const gone = cause.code === 'EPIPE' || cause.code === 'ECONNRESET';
    this.#failure = gone ? new ReaderGone() : new VacantError('output_failed', message, 'failure', { cause });
    throw this.#failure;
  }
}
