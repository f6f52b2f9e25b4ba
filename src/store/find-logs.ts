import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { fileError } from './file-error.ts';

/** The fields of `log.opened` that can sort first. */
const HEADER_START = /^\{"(anchors|format)":/;

/** Tells a log from another kind of file by its first bytes. A pipe is left unread. */
export function startsLikeLog(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false;
    const descriptor = openSync(path, 'r');
    try {
      const start = Buffer.alloc(16);
      return HEADER_START.test(start.toString('latin1', 0, readSync(descriptor, start)));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw fileError(error, 'read', path);
  }
}
