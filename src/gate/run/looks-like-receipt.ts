import { closeSync, openSync, readSync, statSync } from 'node:fs';

const HEAD_BYTES = 256;

/** By its first bytes, in whatever order or layout a tool has rewritten the envelope. */
export function looksLikeReceipt(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    return /^\s*\{\s*"(?:payloadType|payload|signatures)"/.test(head.toString('utf8', 0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}
