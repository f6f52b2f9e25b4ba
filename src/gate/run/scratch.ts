/** A run's working space, and the kernel's lock by which others can tell a live run from a killed one. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Fence } from '../fence/fence.ts';
import { REMOVE } from '../fence/scratch.ts';
import { FilePool } from '../tree/file-pool.ts';
import { SYSTEM_PATH } from '../workspace/remove-tree.ts';

export interface Scratch {
  /** For copies of the project. */
  work: string;
  /** For what an agent must find at the same path inside the fence as outside. */
  shared: string;
  pool: FilePool;
  release(): Promise<void>;
}

function tryLock(descriptor: number): boolean {
  return createRequire(import.meta.url)('fs-native-extensions').tryLock(descriptor);
}

const claimOf = (home: string, id: string): string => join(home, 'running', id);

export function isRunning(home: string, id: string): boolean {
  let descriptor: number;
  try {
    descriptor = openSync(claimOf(home, id), 'r+');
  } catch {
    return false;
  }
  try {
    return !tryLock(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Removes the paths once its stdin closes, which also happens when Vacant is killed. */
function startCleaner(paths: readonly string[]): ChildProcess {
  return spawn('/bin/sh', ['-c', `read _; while [ $# -gt 0 ]; do ${REMOVE}; shift; done`, 'sh', ...paths], {
    env: { PATH: SYSTEM_PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
}

/** What a power cut left. A run takes its claim before it makes its folder. */
function abandonedIn(home: string): string[] {
  const ids = existsSync(join(home, 'work')) ? readdirSync(join(home, 'work')) : [];
  return ids.filter((id) => !isRunning(home, id)).flatMap((id) => [join(home, 'work', id), claimOf(home, id)]);
}

export function claimScratch(home: string, id: string, fence: Pick<Fence, 'relocates'>): Scratch {
  mkdirSync(join(home, 'running'), { recursive: true, mode: 0o700 });
  const claim = openSync(claimOf(home, id), 'w+', 0o600);
  tryLock(claim);
  const shared = realpathSync(mkdtempSync(join(tmpdir(), 'vacant-run-')));
  // The temporary folder is often in memory, but an agent that works in place must be outside the hidden home.
  const work = fence.relocates ? join(home, 'work', id) : join(shared, 'work');
  const abandoned = abandonedIn(home);
  const cleaner = startCleaner([claimOf(home, id), work, shared, ...abandoned]);
  const cleaned = once(cleaner, 'exit');
  mkdirSync(work, { recursive: true, mode: 0o700 });
  const pool = new FilePool();
  return {
    work,
    shared,
    pool,
    async release() {
      closeSync(claim);
      rmSync(claimOf(home, id), { force: true });
      cleaner.stdin!.destroy();
      // Deleting a large copy can take far longer than making it, and nobody needs to wait for that.
      if (pool.metLargeTree || abandoned.length > 0) cleaner.unref();
      else await cleaned;
      await pool.close();
    },
  };
}
