import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const WRITTEN_ASIDE = /^\..+\.\d+\.[0-9a-f]{8}\.partial$/;
const IDLE_MS = 24 * 60 * 60 * 1000;

/**
 * Removes what killed run writers left in a folder. Age decides, since the process id in a name means nothing in a
 * folder shared with another machine or container.
 */
export function removeLeftovers(directory: string): void {
  try {
    for (const name of readdirSync(directory).filter((entry) => WRITTEN_ASIDE.test(entry))) {
      const path = join(directory, name);
      if (Date.now() - lstatSync(path).mtimeMs > IDLE_MS) rmSync(path, { force: true });
    }
  } catch {
    // Tidying must not fail a run, and the next one tries again.
  }
}
