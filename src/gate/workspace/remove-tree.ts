import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync } from 'node:fs';

/** The user's PATH may lead into a project. */
export const SYSTEM_PATH = '/usr/bin:/bin:/run/current-system/sw/bin';

const RECLAIM = '-type d ! -perm -700 -exec chmod u+rwx {} ; -o -type f ! -perm -400 -exec chmod u+r {} +'.split(' ');

async function succeeds(program: string, args: readonly string[]): Promise<boolean> {
  const [code] = await once(spawn(program, args, { stdio: 'ignore', env: { PATH: SYSTEM_PATH } }), 'exit');
  return code === 0;
}

/** Gives the owner back the permissions that an agent took away, and touches nothing else. It follows no link. */
export async function reclaim(folder: string): Promise<void> {
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) await succeeds('find', [folder, ...RECLAIM]);
}

/** Node's own removal takes three times as long as `rm`, and fails on a tree deeper than the longest path. */
export async function removeTree(folder: string): Promise<void> {
  if (await succeeds('rm', ['-rf', folder])) return;
  await reclaim(folder);
  await succeeds('rm', ['-rf', folder]);
}
