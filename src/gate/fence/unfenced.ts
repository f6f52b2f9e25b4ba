import type { Fence, FenceOptions } from './fence.ts';
import { launchInPlace } from './in-place.ts';
import { passedVariables } from './passed-variables.ts';

/** Hides no file and blocks no connection. It still keeps keys out of the environment and ends what was started. */
export function unfenced({ env }: FenceOptions): Fence {
  return {
    kind: 'none',
    relocates: false,
    overlays: false,
    launch: (launch) =>
      launchInPlace(launch, async ({ folder }) => ({
        command: launch.command,
        cwd: folder,
        env: { ...passedVariables(env), TMPDIR: env.TMPDIR, ...launch.env },
      })),
  };
}
