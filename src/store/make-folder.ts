import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** Makes a folder and its parents. Left to climb by itself, Node's recursive mkdir spins for ever under /proc. */
export function makeFolder(path: string, mode = 0o777): void {
  if (!existsSync(path)) {
    if (dirname(path) !== path) makeFolder(dirname(path), mode);
    try {
      mkdirSync(path, mode);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
  // Refuses a file of that name.
  mkdirSync(path, { recursive: true, mode });
}
