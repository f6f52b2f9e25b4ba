import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry } from '../engine/events.ts';
import { realDisk } from './disk.ts';
import { type Identity, listIdentities, withLogbook } from './home.ts';
import { LogCursor, type LogPosition } from './log-cursor.ts';
import { fastestCrypto } from './native-crypto.ts';

export interface HomeEntry {
  identity: Identity;
  entry: Entry;
}

const BACKLOG = 10;
const POLL_MS = 100;

/** The last few entries of a home's logbooks, then each as it is sealed, in new logbooks too, until the signal. */
export async function* followHome(home: string, signal: AbortSignal): AsyncGenerator<HomeEntry> {
  const starts = new Map<string, LogPosition>();
  const backlog: HomeEntry[] = [];
  for (const identity of listIdentities(home)) {
    await withLogbook(identity, (logbook) => {
      starts.set(identity.id, logbook.position());
      const before = backlog.length;
      for (const entry of logbook.entriesHolding('"at":')) {
        if (backlog.push({ identity, entry }) === before + BACKLOG) break;
      }
    });
  }
  yield* inOrder(backlog.reverse()).slice(-BACKLOG);

  const cursors = new Map<string, LogCursor>();
  const closers: (() => void)[] = [];
  function cursorOf({ id, files }: Identity): LogCursor {
    if (!cursors.has(id)) {
      const file = realDisk.open(files.log, 'read');
      closers.push(() => file.close());
      cursors.set(id, new LogCursor(files.log, file, fastestCrypto(), starts.get(id)));
    }
    return cursors.get(id)!;
  }
  const newEntries = (identity: Identity): HomeEntry[] =>
    [...cursorOf(identity).advance()].flatMap(({ entries }) => entries.map((entry) => ({ identity, entry })));
  try {
    while (!signal.aborted) {
      yield* inOrder(listIdentities(home).flatMap(newEntries));
      // The only rejection is the abort, which the loop then sees.
      await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    for (const close of closers) close();
  }
}

function inOrder(entries: HomeEntry[]): HomeEntry[] {
  return entries.sort((a, b) => a.entry.at - b.entry.at);
}
