import { createWriteStream, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Fence } from '../fence/fence.ts';
import { withTimeLimit } from '../run/capture.ts';
import { listFolder } from '../tree/walk.ts';
import { viewOf, type WorkingCopy } from './working-copy.ts';

const TIME_LIMIT_MS = 60_000;
const MAX_BUNDLE_BYTES = 1024 ** 3;

/** The private repository starts with no object of its own. */
function hasOwnObjects({ root }: WorkingCopy): boolean {
  try {
    const isFolder = (path: string): boolean => lstatSync(join(root, path)).isDirectory();
    return isFolder('.git') && isFolder('.git/objects') && listFolder(root, '.git/objects').length > 1;
  } catch {
    return false;
  }
}

/** Keeps the agent's commits, if it made any. Its repository can make git run anything, so git runs in the fence. */
export async function bundleCommits(fence: Fence, copy: WorkingCopy, file: string): Promise<void> {
  if (copy.repository === undefined || !hasOwnObjects(copy)) return;
  const { refs, commit } = copy.repository;
  const known = [...(refs.toString('latin1').match(/^\w+/gm) ?? []), ...(commit === null ? [] : [commit])];
  const { workspace, mounts } = viewOf(copy, 'write');
  const bundled = await withTimeLimit(TIME_LIMIT_MS, [], async (signal) => {
    const launched = await fence.launch({
      command: ['git', 'bundle', 'create', '--quiet', '-', '--all', '--stdin'],
      input: known.map((object) => `^${object}\n`).join(''),
      workspace: { ...workspace, access: 'read' },
      mounts: mounts.filter(({ source }) => source === join(copy.repository!.commonFolder, 'objects')),
      signal,
    });
    const output = createWriteStream(file, { mode: 0o600 });
    launched.stderr.resume();
    launched.stdout.on('data', () => output.bytesWritten > MAX_BUNDLE_BYTES && launched.stop());
    const [{ code }] = await Promise.all([launched.ended, pipeline(launched.stdout, output)]);
    return code === 0;
    // The agent may have wrecked its repository, which takes nothing from its change.
  }).catch(() => undefined);
  if (!bundled?.result) rmSync(file, { force: true });
}
