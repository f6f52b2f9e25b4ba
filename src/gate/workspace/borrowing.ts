/** What an agent is kept from, and which ignored paths are mounted from the project instead of being copied. */
import { lstatSync } from 'node:fs';
import { type BytePath, childOf, locate, nameOf } from '../tree/byte-path.ts';
import { DEPENDENCY_FOLDERS, isGitName, type Listed, listFolder } from '../tree/walk.ts';
import { isSecretName, mayHoldKeys } from './secret-names.ts';

/** A mount point cannot be removed, as build scripts do to their output folders, so what is small is copied. */
const LARGE_PATHS = 1000;
export const LARGE_BYTES = 64 * 1024 * 1024;

/** For an untracked path. */
export function isSecret({ path, ignored }: Pick<Listed, 'path' | 'ignored'>): boolean {
  if (isSecretName(nameOf(path))) return true;
  return ignored && mayHoldKeys(nameOf(path)) && !path.split('/').some(holdsPackages);
}

function holdsPackages(name: string): boolean {
  return DEPENDENCY_FOLDERS.has(name) || name === 'site-packages' || name === 'vendor';
}

/** Whether an ignored folder is large and, unless it holds dependencies, free of secrets and repositories. */
export function mayBorrow(root: string, folder: BytePath): boolean {
  const holdsDependencies = DEPENDENCY_FOLDERS.has(nameOf(folder));
  const pending = [folder];
  let paths = 0;
  let bytes = 0;
  const isLarge = (): boolean => paths > LARGE_PATHS || bytes > LARGE_BYTES;
  try {
    for (let next = pending.pop(); next !== undefined && !(holdsDependencies && isLarge()); next = pending.pop()) {
      for (const entry of listFolder(root, next)) {
        const path = childOf(next, entry.name);
        if (!holdsDependencies && (isSecret({ path, ignored: true }) || isGitName(entry.name))) return false;
        paths++;
        if (entry.isDirectory()) pending.push(path);
        else if (!isLarge()) bytes += lstatSync(locate(root, path)).size;
      }
    }
  } catch {
    // The copy passes over what is unreadable or has just gone, path by path.
    return false;
  }
  return isLarge();
}
