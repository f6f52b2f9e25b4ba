import { existsSync } from 'node:fs';
import { VacantError } from '../../log/vacant-error.ts';
import { openBubblewrap } from './bubblewrap.ts';
import type { Fence, FenceOptions } from './fence.ts';
import { openSandboxRuntime } from './sandbox-runtime.ts';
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
  return { bubblewrap: openBubblewrap, 'sandbox-runtime': openSandboxRuntime, none: unfenced }[kind](options);
}
