import { existsSync, lstatSync } from 'node:fs';
import { join, relative } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { openBubblewrap } from './bubblewrap.ts';
import type { Fence, FenceOptions, Launch } from './fence.ts';
import { isWithin } from './paths.ts';
import { openSandboxRuntime } from './sandbox-runtime.ts';
import { surroundingsOf } from './surroundings.ts';
import { unfenced } from './unfenced.ts';

/** Rejects with `fence_unavailable`, and the remedy, when this machine cannot build the fence. */
export async function openFence(options: FenceOptions): Promise<Fence> {
  if (process.platform === 'win32') {
    throw new VacantError('fence_unavailable', 'The gate does not run on Windows itself. Run it in WSL 2.');
  }
  const missing = options.read?.find((path) => !existsSync(path));
  if (missing !== undefined)
    throw new VacantError('no_such_path', `--read ${missing}: no such file or folder.`, 'usage');
  const kind = options.kind ?? (process.platform === 'linux' ? 'bubblewrap' : 'sandbox-runtime');
  const open = { bubblewrap: openBubblewrap, 'sandbox-runtime': openSandboxRuntime, none: unfenced }[kind];
  const fence = await open(withSurroundings(options));
  return {
    ...fence,
    async launch(launch) {
      refuseLinkedMountPoints(launch);
      return fence.launch(launch);
    },
  };
}

function withSurroundings(options: FenceOptions): FenceOptions {
  if (options.project === undefined) return options;
  const { read, hidden } = surroundingsOf(options.project, options.env);
  const named = options.read ?? [];
  const withheld = hidden.filter((path) => !named.includes(path));
  return { ...options, read: [...named, ...read], hidden: [...options.hidden, ...withheld] };
}

/** Mount points are made from outside the fence, so a link that an agent left on the way to one could lead anywhere. */
function refuseLinkedMountPoints({ workspace, mounts = [] }: Launch): void {
  for (const { at } of mounts.filter((mount) => isWithin(mount.at, workspace.at))) {
    let path = '';
    for (const name of relative(workspace.at, at).split('/')) {
      path = join(path, name);
      const found = lstatSync(join(workspace.source, path), { throwIfNoEntry: false });
      if (found?.isSymbolicLink()) {
        throw new VacantError('fence_unavailable', `${path} is a link, so ${at} cannot be put in its place.`);
      }
      if (!found?.isDirectory()) break;
    }
  }
}
