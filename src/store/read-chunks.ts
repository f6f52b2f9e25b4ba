import { open } from 'node:fs/promises';
import { fileError } from './file-error.ts';

export const CHUNK_BYTES = 1024 * 1024;

/** A file's bytes, in order. The buffer is reused, so each chunk is valid until the next is asked for. */
export async function* readChunks(path: string): AsyncGenerator<Uint8Array> {
  try {
    const file = await open(path, 'r');
    try {
      const buffer = new Uint8Array(CHUNK_BYTES);
      for (;;) {
        const { bytesRead } = await file.read(buffer, 0, buffer.length, null);
        if (bytesRead === 0) return;
        yield buffer.subarray(0, bytesRead);
      }
    } finally {
      await file.close();
    }
  } catch (error) {
    throw fileError(error, 'read', path);
  }
}
