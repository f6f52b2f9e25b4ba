import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { checkRefusal } from '../../engine/rules/gate-verdict.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { moveTo } from '../change/apply.ts';
import { loadChange } from '../change/change.ts';
import { lackOf } from '../check/missing-check.ts';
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
    const answerPath = join(workspace, task.answer_file);
    const answer = existsSync(answerPath) ? readFileSync(answerPath, 'utf8') : '';
    addFiles(workspace, task.held_out_files);
    const fence = await openFence({ kind: options.fence, env, hidden: [home], read, project: workspace });
    const { work, pool, release } = claimScratch(home, newRunId(), fence);
    try {
      const copy = await makeWorkingCopy({ workspace, scratch: work, home, env, fence, pool, allowChange: [], read });
      const checked = await runCheck(fence, copy, { command: task.held_out, timeoutMs, signal });
      const lack = lackOf(task.held_out, checked);
      // An answer that calls a missing program is a wrong answer, not a broken check.
      if (lack === undefined || answer.includes(lack.name)) return checkRefusal(checked.result, null) === undefined;
      throw new VacantError('check_not_found', `The held-out check of "${task.id}" cannot run. ${lack.message}`);
    } finally {
      await release();
    }
  });
}
