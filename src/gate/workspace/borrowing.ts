/** What an agent is kept from, and which ignored paths are mounted from the project instead of being copied. */
import { lstatSync } from 'node:fs';
import { type BytePath, childOf, locate, nameOf } from '../tree/byte-path.ts';
import { DEPENDENCY_FOLDERS, isGitName, listFolder } from '../tree/walk.ts';

/** A mount point cannot be removed, as build scripts do to their output folders, so what is small is copied. */
const LARGE_PATHS = 1000;
export const LARGE_BYTES = 64 * 1024 * 1024;

export function isSecretName(name: BytePath): boolean {
  return name.startsWith('.env') || name === '.git-credentials' || name === '.netrc';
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
        if (!holdsDependencies && (isSecretName(entry.name) || isGitName(entry.name))) return false;
        paths++;
        if (entry.isDirectory()) pending.push(childOf(next, entry.name));
        else if (!isLarge()) bytes += lstatSync(locate(root, childOf(next, entry.name))).size;
      }
    }
  } catch {
    // The copy passes over what is unreadable or has just gone, path by path.
    return false;
  }
  return isLarge();
}
