import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digestOf } from '../engine/digest.ts';
import { MINUTE_MS } from '../engine/time.ts';
import { listSweeps } from '../lab/sweep/store.ts';
import { jsonLinesFiles } from '../store/find-logs.ts';
import { filesIn, vacantsFolder } from '../store/home.ts';
import type { Place } from './protocol.ts';

/** A stamp for each thing that the page shows. The page asks again for whatever has a new one. */
export interface Pulse {
  logs: Record<string, string>;
  catalogue: string;
  live: string;
  gate: string;
  timings: string;
}

export function fileStamp(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats === undefined ? '' : `${stats.ino}-${stats.size}-${stats.ctimeNs}`;
}

function pathsIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).flatMap((name) => (name[0] === '.' ? [] : join(folder, name))) : [];
}

export function readPulse({ directory, home }: Place): Pulse {
  const logs = Object.fromEntries(jsonLinesFiles(directory).map((path) => [basename(path), fileStamp(path)]));
  const vacants = pathsIn(vacantsFolder(home));
  const stampOf = (...parts: unknown[]): string => digestOf(JSON.stringify(parts));
  // Evidence fades and a shared registry grows with no local write.
  const minute = Math.floor(Date.now() / MINUTE_MS);
  const livePaths = [...vacants.map((folder) => filesIn(folder).log), ...jsonLinesFiles(join(home, 'registry'))];
  return {
    logs,
    catalogue: stampOf(logs, listSweeps(directory), vacants),
    live: stampOf(livePaths.map(fileStamp), minute),
    gate: stampOf(
      pathsIn(join(home, 'runs')).map((run) => fileStamp(join(run, 'log.jsonl'))),
      minute,
    ),
    timings: fileStamp(join(directory, 'metrics', 'history.jsonl')),
  };
}
