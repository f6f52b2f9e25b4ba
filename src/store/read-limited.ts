import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { VacantError } from '../log/vacant-error.ts';
import { fileError } from './file-error.ts';

export const MIB = 1024 * 1024;
const PIPE_BYTES = 64 * 1024;

/** A whole file that a user named. It may be a pipe, whose size shows only as it is read. */
export function readLimited(path: string, maxBytes: number): Buffer {
  let bytes: Buffer | undefined;
  try {
    const descriptor = openSync(path, 'r');
    try {
      bytes = readUpTo(descriptor, maxBytes);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw fileError(error, 'read', path);
  }
  if (bytes !== undefined) return bytes;
  const limit = maxBytes % MIB === 0 ? `${maxBytes / MIB} MiB` : `${maxBytes / 1e6} MB`;
  throw new VacantError('too_large', `${path} is over the limit of ${limit}.`, 'usage');
}

function readUpTo(descriptor: number, maxBytes: number): Buffer | undefined {
  const { size } = fstatSync(descriptor);
  if (size > maxBytes) return undefined;
  let buffer = Buffer.allocUnsafe(size + PIPE_BYTES);
  for (let filled = 0; filled <= maxBytes; ) {
    if (filled === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * filled, maxBytes + 1));
    const read = readSync(descriptor, buffer, filled, buffer.length - filled, null);
    if (read === 0) return buffer.subarray(0, filled);
    filled += read;
  }
  return undefined;
}
