import { finished } from 'node:stream/promises';
import type { Exit, Launched } from '../fence/fence.ts';

const KEPT_BYTES = 1024 * 1024;

/** The start and the end of a stream of any length. */
export class Excerpt {
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #headBytes = 0;
  #tailBytes = 0;
  #droppedBytes = 0;

  add(chunk: Buffer): void {
    if (this.#headBytes < KEPT_BYTES) {
      this.#head.push(chunk);
      this.#headBytes += chunk.length;
      return;
    }
    this.#tail.push(chunk);
    this.#tailBytes += chunk.length;
    while (this.#tailBytes > KEPT_BYTES && this.#tail.length > 1) {
      const { length } = this.#tail.shift()!;
      this.#tailBytes -= length;
      this.#droppedBytes += length;
    }
  }

  bytes(): Buffer {
    const gap = this.#droppedBytes === 0 ? '' : `\n[${this.#droppedBytes} bytes left out]\n`;
    return Buffer.concat([...this.#head, Buffer.from(gap), ...this.#tail]);
  }
}

const MAX_LINE_LENGTH = 16 * 1024;

/** Waits for a process, and passes on each line that it prints. An endless line comes in parts. */
export async function capture(launched: Launched, onLine: (line: string) => void): Promise<Exit & { output: Buffer }> {
  const excerpt = new Excerpt();
  const read = [launched.stdout, launched.stderr].map(async (stream) => {
    const decoder = new TextDecoder();
    let open = '';
    stream.on('data', (chunk: Buffer) => {
      excerpt.add(chunk);
      const lines = (open + decoder.decode(chunk, { stream: true })).split(/\r?\n/);
      open = lines.at(-1)!.length > MAX_LINE_LENGTH ? '' : lines.pop()!;
      for (const line of lines) onLine(line);
    });
    // A fence may cut a stream that some escaped process still holds open.
    await finished(stream).catch(() => {});
    if (open !== '') onLine(open);
  });
  const exit = await launched.ended;
  await Promise.all(read);
  return { ...exit, output: excerpt.bytes() };
}

/** `AbortSignal.any` over `AbortSignal.timeout` can lose its timer to the garbage collector on Node 20. */
export async function withTimeLimit<Result>(
  limitMs: number,
  others: readonly (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<{ result: Result; timedOut: boolean }> {
  const limit = new AbortController();
  const timer = limitMs === Infinity ? undefined : setTimeout(() => limit.abort(), limitMs);
  try {
    const result = await work(AbortSignal.any([limit.signal, ...others.filter((signal) => signal !== undefined)]));
    return { result, timedOut: limit.signal.aborted };
  } finally {
    clearTimeout(timer);
  }
}
