import { createHash, hash } from 'node:crypto';
import { closeSync, constants, fstatSync, lstatSync, openSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { type Item, NO_DIGEST } from './tree.ts';

export interface ReadItem extends Item {
  /** Permission bits. The hash takes only the owner's executable bit from them. */
  mode: number;
  size: number;
}

/** Told of a file before its content. Gets each piece in a buffer that is then reused. */
export type ContentSink = (stats: Stats) => (piece: Buffer) => void;

// A path may have become a link or a FIFO since it was listed.
const OPEN_WARILY = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export const PIECE_BYTES = 1024 * 1024;
const piece = Buffer.allocUnsafeSlow(PIECE_BYTES);

/** Hashes what was listed as a regular file. */
export function readListedFile(location: string | Buffer, sink?: ContentSink): ReadItem {
  const descriptor = openSync(location, OPEN_WARILY);
  try {
    const stats = fstatSync(descriptor);
    const mode = stats.mode & 0o777;
    if (!stats.isFile()) return { kind: 'special', digest: NO_DIGEST, mode, size: 0 };
    const kind = mode & 0o100 ? 'executable' : 'file';
    const write = sink?.(stats);
    let content = piece.subarray(0, readSync(descriptor, piece, 0, PIECE_BYTES, null));
    if (content.length === stats.size) {
      write?.(content);
      return { kind, digest: hash('sha256', content), mode, size: stats.size };
    }
    const running = createHash('sha256');
    let size = 0;
    for (; content.length > 0; content = piece.subarray(0, readSync(descriptor, piece, 0, PIECE_BYTES, null))) {
      running.update(content);
      write?.(content);
      size += content.length;
    }
    return { kind, digest: running.digest('hex'), mode, size };
  } finally {
    closeSync(descriptor);
  }
}

/** Whatever stands there, by kind. It follows no final link and opens no special file. */
export function readItem(location: string | Buffer, sink?: ContentSink): ReadItem | undefined {
  const stats = lstatSync(location, { throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  if (stats.isFile()) return readListedFile(location, sink);
  const mode = stats.mode & 0o777;
  if (!stats.isSymbolicLink()) {
    return { kind: stats.isDirectory() ? 'folder' : 'special', digest: NO_DIGEST, mode, size: 0 };
  }
  const target = readlinkSync(location, 'buffer');
  sink?.(stats)(target);
  return { kind: 'link', digest: hash('sha256', target), mode, size: target.length };
}

/** The content of a regular file of at most one piece, and otherwise nothing. */
export function readSmallFile(location: string | Buffer): string | undefined {
  const stats = lstatSync(location, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > PIECE_BYTES) return undefined;
  let text = '';
  readListedFile(location, () => (content) => {
    text += content.toString();
  });
  return text;
}
