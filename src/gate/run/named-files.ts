import { realpathSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { isWithin } from '../tree/byte-path.ts';
import { isSecretName } from '../workspace/secret-names.ts';

interface Places {
  workspace: string;
  home: string;
  suite?: string;
}

/** The files outside the project that a command names, such as its own script. The fence would otherwise hide them. */
export function filesNamedIn(words: readonly string[], { workspace, home, suite }: Places): string[] {
  const closed = [workspace, home, suite ?? home, '/proc', '/dev', '/sys', '/usr', '/bin', '/etc'];
  function isOpen(file: string): boolean {
    try {
      const real = realpathSync(file);
      const isClosed = closed.some((folder) => isWithin(file, folder) || isWithin(real, folder));
      return statSync(real).isFile() && !isClosed && !isSecretName(basename(real));
    } catch {
      // Most words are not paths.
      return false;
    }
  }
  return [...new Set(words.filter((word) => word.includes('/')).map((word) => resolve(workspace, word)))].filter(
    isOpen,
  );
}
