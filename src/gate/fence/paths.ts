import { type Dirent, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Environment } from '../../net/proxy/providers.ts';

/** Whether `path` is `folder` or lies in it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);
}

/** A path as it is written and as it really is, or nothing when it leads nowhere. */
export function spellings(path: string): string[] {
  try {
    return [...new Set([resolve(path), realpathSync.native(path)])];
  } catch {
    return [];
  }
}

/** The paths that lie in no other. */
export function outermost(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path, _, all) => !all.some((other) => other !== path && isWithin(path, other)));
}

/** Nothing, for a folder that is absent or closed. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function homeOf(env: Environment): string {
  return resolve(env.HOME || homedir());
}
