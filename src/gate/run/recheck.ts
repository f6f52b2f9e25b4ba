import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { checkRefusal, reasonOf } from '../../engine/rules/gate-verdict.ts';
import { moveTo } from '../change/apply.ts';
import { runCheck } from '../check/run-check.ts';
import { fewNames } from '../hooks/traffic.ts';
import { pathText } from '../tree/byte-path.ts';
import { differingPaths } from '../tree/tree.ts';
import { DEPENDENCY_FOLDERS } from '../tree/walk.ts';
import { changedSince } from '../workspace/disk-clock.ts';
import { makeWorkingCopy } from '../workspace/working-copy.ts';
import type { Rig } from './attempt.ts';
import { lastChange } from './conclude.ts';
import { listed } from './explain-reason.ts';
import { DEFAULT_CHECK_TIMEOUT_MS } from './gate-options.ts';
import type { RunLog } from './run-log.ts';

/** A change that passed can still break what the user wrote meanwhile in other files. That is a conflict too. */
export async function recheckWithUserEdits(rig: Rig, log: RunLog): Promise<void> {
  const { options, run, fence, baseline } = rig;
  const { workspace, home, env, check, signal, onNote, allowChange = [], read = [] } = options;
  if (baseline === undefined || check === null || reasonOf(log.events) !== 'check_passed') return;
  const touched = await changedSince(workspace, run.file('run.json'), ['.git', ...DEPENDENCY_FOLDERS]);
  if (touched !== undefined && ![...touched].some((path) => path === '' || baseline.tree.has(path))) return;

  const scratch = join(rig.scratch.work, 'merged');
  mkdirSync(scratch, { mode: 0o700 });
  const copy = await makeWorkingCopy({
    ...{ workspace, scratch, home, env, allowChange, read, fence },
    ...{ pool: rig.scratch.pool, suite: rig.suite },
  });
  const edited = differingPaths(baseline.tree, copy.tree).map(pathText);
  // Edits to the same files are found again, and named, when the change is applied.
  if (edited.length === 0 || (await moveTo('after', copy.root, lastChange(run, log.events)!)).length > 0) return;

  onNote?.(`Edited during the run: ${listed(edited)}. The check runs again, on those edits and the change together.`);
  const timeoutMs = options.checkTimeoutMs ?? DEFAULT_CHECK_TIMEOUT_MS;
  const { result } = await runCheck(fence, copy, { command: check, timeoutMs, signal });
  if (checkRefusal(result, null) === undefined) return;
  onNote?.('Together they fail the check.');
  await log.add({ type: 'gate.applied', conflicts: fewNames(edited) });
}
