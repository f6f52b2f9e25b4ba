import { realpathSync } from 'node:fs';
import { checkRefusal } from '../../engine/rules/gate-verdict.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { moveTo } from '../change/apply.ts';
import { loadChange } from '../change/change.ts';
import { runCheck } from '../check/run-check.ts';
import { openFence } from '../fence/open-fence.ts';
import { DEFAULT_CHECK_TIMEOUT_MS, realParent } from '../run/gate-options.ts';
import { newRunId, type RunFolder } from '../run/run-folder.ts';
import { claimScratch } from '../run/scratch.ts';
import { makeWorkingCopy } from '../workspace/working-copy.ts';
import type { DelegateOptions } from './delegate.ts';
import type { Task } from './read-tasks.ts';
import { addFiles, withTaskFolder } from './task-folder.ts';

/** Whether the answer of one attempt passes the task's held-out check, in the fence. */
export function scoreAttempt(task: Task, run: RunFolder, attempt: number, options: DelegateOptions): Promise<boolean> {
  const { env, signal, checkTimeoutMs: timeoutMs = DEFAULT_CHECK_TIMEOUT_MS } = options;
  const { home } = run;
  const read = options.read?.map(realParent) ?? [];
  return withTaskFolder(task.files, async (folder) => {
    const workspace = realpathSync(folder);
    await moveTo('after', workspace, loadChange(run.attempt(attempt))!);
    addFiles(workspace, task.held_out_files);
    const fence = await openFence({ kind: options.fence, env, hidden: [home], read, project: workspace });
    const { work, pool, release } = claimScratch(home, newRunId(), fence);
    try {
      const copy = await makeWorkingCopy({ workspace, scratch: work, home, env, fence, pool, allowChange: [], read });
      const { result, output } = await runCheck(fence, copy, { command: task.held_out, timeoutMs, signal });
      if (result.exit_code !== 127) return checkRefusal(result, null) === undefined;
      const said = output.toString().trim().slice(-200);
      throw new VacantError('check_not_found', `The held-out check of "${task.id}" cannot run: ${said}`);
    } finally {
      await release();
    }
  });
}
