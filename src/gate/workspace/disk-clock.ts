import { execFile } from 'node:child_process';
import { lstatSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { BytePath } from '../tree/byte-path.ts';
import { SYSTEM_PATH } from './remove-tree.ts';

/**
 * Leaves a marker that is no older than any change so far, and older than any to come. A disk's clock moves in ticks,
 * and an edit within the same tick would keep a file's change time.
 */
export async function markTime(marker: string): Promise<void> {
  const touch = (path: string): number => {
    writeFileSync(path, '.');
    return lstatSync(path).ctimeMs;
  };
  const markedMs = touch(marker);
  while (touch(`${marker}.next`) === markedMs) await sleep(1);
}

/**
 * The paths whose change time is later than the marker, which no process without privileges can avoid. A folder's
 * moves whenever an entry comes, goes or is renamed. `undefined` if the tree could not be searched. `find` asks the
 * disk five times as fast as Node does.
 */
export async function changedSince(
  root: string,
  marker: string,
  skippedNames: readonly string[] = [],
): Promise<Set<BytePath> | undefined> {
  const pruned = skippedNames.flatMap((name) => ['-name', name, '-prune', '-o']);
  const options = { cwd: root, env: { PATH: SYSTEM_PATH }, encoding: 'latin1', maxBuffer: 2 ** 28 } as const;
  const found = await promisify(execFile)('find', ['.', ...pruned, '-cnewer', marker, '-print0'], options).catch(
    () => undefined,
  );
  return (
    found &&
    new Set(
      found.stdout
        .split('\0')
        .slice(0, -1)
        .map((path) => path.slice('./'.length)),
    )
  );
}
