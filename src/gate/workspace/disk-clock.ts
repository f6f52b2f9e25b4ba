import { execFile } from 'node:child_process';
import { lstatSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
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

/** False only if no file or folder under `root` has changed, come or gone. `find` does it five times as fast as Node. */
export function mayHaveChanged(root: string, marker: string): Promise<boolean> {
  return promisify(execFile)('find', [root, '-cnewer', marker], { env: { PATH: SYSTEM_PATH } }).then(
    ({ stdout }) => stdout !== '',
    () => true,
  );
}
