import type { Readable } from 'node:stream';

/** A whole body; undefined as soon as it passes `max_bytes` or breaks off. */
export function readLimited(body: Readable, max_bytes: number): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    body.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > max_bytes) resolve(undefined);
      else chunks.push(chunk);
    });
    body.on('end', () => resolve(Buffer.concat(chunks)));
    body.on('error', () => resolve(undefined)).on('close', () => resolve(undefined));
  });
}
