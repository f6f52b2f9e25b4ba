import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry, LogOpened } from '../engine/events.ts';
import { type Disk, realDisk } from './disk.ts';
import { LogCursor, type LogPosition } from './log-cursor.ts';
import { fastestCrypto } from './native-crypto.ts';

export interface SealedEntry {
  entry: Entry;
  /** Counts entries from 1. */
  position: number;
  opened: LogOpened;
}

export interface ReadOptions {
  from?: LogPosition;
  disk?: Disk;
}

export interface FollowOptions extends ReadOptions {
  /** Ends the following quietly. */
  signal?: AbortSignal;
  poll_ms?: number;
}

/** The entries that are sealed now. Takes no lock, so it never holds up a writer. Throws a VacantError at damage. */
export function* readLog(path: string, { from, disk = realDisk }: ReadOptions = {}): Generator<SealedEntry> {
  const file = disk.open(path, 'read');
  try {
    yield* newEntries(new LogCursor(path, file, fastestCrypto(), from));
  } finally {
    file.close();
  }
}

/** As `readLog`, and then each entry as it is sealed, until the signal or the end of a finished run. */
export async function* followLog(path: string, options: FollowOptions = {}): AsyncGenerator<SealedEntry> {
  const { from, disk = realDisk, signal, poll_ms = 50 } = options;
  const file = disk.open(path, 'read');
  try {
    const cursor = new LogCursor(path, file, fastestCrypto(), from);
    while (!signal?.aborted) {
      for (const sealed of newEntries(cursor)) {
        yield sealed;
        if (signal?.aborted) return;
      }
      if (cursor.finished) return;
      // The only rejection is the abort, which the loop then sees.
      await sleep(poll_ms, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    file.close();
  }
}

function* newEntries(cursor: LogCursor): Generator<SealedEntry> {
  for (const { entries, extent } of cursor.advance()) {
    let position = extent.events - entries.length;
    for (const entry of entries) yield { entry, position: ++position, opened: cursor.opened! };
  }
}
