import type { DiskFile } from './disk.ts';

const FIRST_CHUNK_BYTES = 16 * 1024;
const MAX_CHUNK_BYTES = 4 * 1024 * 1024;

/** The whole lines before `end` that hold `needle`, last first. A line costs as much as its distance from the end. */
export function* linesHolding(file: DiskFile, needle: string, end: number): Generator<string> {
  const wanted = Buffer.from(needle);
  for (let length = FIRST_CHUNK_BYTES; end > 0; ) {
    const start = Math.max(0, end - length);
    const read = file.read(start, end - start);
    const chunk = Buffer.from(read.buffer, read.byteOffset, read.length);
    const first = start === 0 ? 0 : chunk.indexOf(0x0a) + 1;
    if (start > 0 && (first === 0 || first === chunk.length)) {
      length *= 2;
      continue;
    }
    for (let at = chunk.lastIndexOf(wanted); at >= first; ) {
      const lineStart = chunk.lastIndexOf(0x0a, at) + 1;
      const lineEnd = chunk.indexOf(0x0a, at);
      if (lineEnd >= 0) yield chunk.toString('utf8', lineStart, lineEnd);
      at = lineStart === 0 ? -1 : chunk.lastIndexOf(wanted, lineStart - 1);
    }
    end = start + first;
    length = Math.min(length * 2, MAX_CHUNK_BYTES);
  }
}
