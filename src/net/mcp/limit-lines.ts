import { Transform } from 'node:stream';

/** How much of each end of a dropped line is kept. */
const EDGE_BYTES = 512;

/** Passes on whole lines of up to `max_bytes`. Of a longer one, `onDropped` gets only the two ends. */
export function limitLines(max_bytes: number, onDropped: (start: string, end: string) => void): Transform {
  let parts: Buffer[] = [];
  let bytes = 0;
  let start: string | undefined;
  return new Transform({
    transform(chunk: Buffer, _, done): void {
      for (let at = 0; at < chunk.length; ) {
        const newline = chunk.indexOf(0x0a, at);
        const part = chunk.subarray(at, newline < 0 ? chunk.length : newline + 1);
        at += part.length;
        bytes += part.length;
        parts.push(part);
        if (bytes > max_bytes) {
          const held = Buffer.concat(parts);
          start ??= held.toString('utf8', 0, EDGE_BYTES);
          parts = [held.subarray(-EDGE_BYTES)];
        }
        if (newline < 0) break;
        if (start === undefined) this.push(Buffer.concat(parts));
        else onDropped(start, parts[0]!.toString());
        [parts, bytes, start] = [[], 0, undefined];
      }
      done();
    },
  });
}
