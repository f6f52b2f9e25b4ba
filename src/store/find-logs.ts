import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { LogOpened } from '../engine/events.ts';
import { decodeLine, isFault } from '../engine/format/decode-line.ts';
import { MAX_LINE_BYTES } from '../engine/format/limits.ts';
import { fileError } from './file-error.ts';

/** The fields of `log.opened` that can sort first. */
const HEADER_START = /^\{"(anchors|format)":/;

/** The `.jsonl` files directly in a folder, by name. A folder that does not exist has none. */
export function jsonLinesFiles(directory: string): string[] {
  if (!existsSync(directory)) return [];
  const names = readdirSync(directory).filter((name) => name.endsWith('.jsonl') && !name.startsWith('.'));
  return names.sort().map((name) => join(directory, name));
}

/** Tells a log, sound or not, from another kind of file. A pipe is left unread. */
export function startsLikeLog(path: string): boolean {
  return HEADER_START.test(firstBytes(path, 16).toString('latin1'));
}

/** What the first line says, before any seal has vouched for it. */
export function peekHeader(path: string): LogOpened | undefined {
  const bytes = firstBytes(path, MAX_LINE_BYTES);
  const line = decodeLine(bytes.subarray(0, Math.max(0, bytes.indexOf(0x0a))));
  return !isFault(line) && line.type === 'log.opened' ? line : undefined;
}

function firstBytes(path: string, most: number): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return Buffer.alloc(0);
    const descriptor = openSync(path, 'r');
    try {
      const bytes = Buffer.allocUnsafe(Math.min(most, stats.size));
      return bytes.subarray(0, readSync(descriptor, bytes));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw fileError(error, 'read', path);
  }
}
