import { execFile } from 'node:child_process';
import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { VacantError } from '../../log/vacant-error.ts';

const run = promisify(execFile);

/** A shell command that removes "$1", even where a process took the permissions off its folders. */
export const REMOVE = 'rm -rf "$1" 2>/dev/null || { chmod -R u+rwx "$1"; rm -rf "$1"; }';

export async function makeScratch(): Promise<string> {
  return realpath(await mkdtemp(join(tmpdir(), 'vacant-fence-')));
}

export async function remove(path: string): Promise<void> {
  await run('/bin/sh', ['-c', REMOVE, 'sh', path]);
}

/** The copy belongs to this user, since a fenced root has no right to another's files. */
export async function copy(source: string, target: string): Promise<void> {
  const flags = process.platform === 'linux' ? ['-a', '--no-preserve=ownership', '--reflink=auto'] : ['-RPp'];
  await run('cp', [...flags, await realpath(source), target]).catch((cause) => {
    const message = `Cannot make a throwaway copy of ${source}: ${cause.stderr?.split('\n')[0] || cause.message}`;
    throw new VacantError('fence_unavailable', message, 'failure', { cause });
  });
}
