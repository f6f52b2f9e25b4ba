import { setImmediate } from 'node:timers/promises';
import type { Budget } from '../../engine/gate-events.ts';
import { type Attempt, earlyRefusal } from '../../engine/rules/gate-verdict.ts';
import type { VacantError } from '../../log/vacant-error.ts';
import { fileChanges, type StoredChange, storeChange } from '../change/change.ts';
import { writePatch } from '../change/patch.ts';
import { type Protection, protectedChanges } from '../check/protected-files.ts';
import { type CheckRun, type CheckSpec, runCheck } from '../check/run-check.ts';
import type { Fence } from '../fence/fence.ts';
import { fewNames } from '../hooks/traffic.ts';
import { pathText } from '../tree/byte-path.ts';
import { differingPaths, treeHash } from '../tree/tree.ts';
import { bundleCommits } from '../workspace/bundle-commits.ts';
import { type Frozen, freeze, rehash } from '../workspace/freeze.ts';
import type { WorkingCopy } from '../workspace/working-copy.ts';
import { attemptFile, keepTree, writePrivate } from './run-folder.ts';

export interface Acceptance {
  /** Where the change, its patch and the check's output are kept. */
  folder: string;
  /** Without one, the change is only kept. */
  check: CheckSpec | undefined;
  protection: Protection;
  /** A budget that the agent has run out of. */
  budget: Budget | null;
  /** Lets the check judge a tree that is as it was. */
  checksUnchanged?: boolean;
}

export interface Accepted {
  facts: Omit<Attempt, 'fence' | 'traffic' | 'agent_exit_code' | 'baseline'>;
  checked: CheckRun | undefined;
  discarded: string[];
  tampered: string[];
}

/** Measures the work in a copy whose agent is gone: freezes it, keeps the change, and runs the check. */
export async function measureWork(fence: Fence, copy: WorkingCopy, acceptance: Acceptance): Promise<Accepted> {
  const { folder, protection } = acceptance;
  let { budget } = acceptance;
  await bundleCommits(fence, copy, attemptFile(folder, 'commits.bundle'));
  const frozen = await freeze(copy).catch((error: VacantError): Frozen => {
    const tooDeep = (error.cause as NodeJS.ErrnoException | undefined)?.code === 'ENAMETOOLONG';
    if (error.code !== 'change_too_large' && error.code !== 'tree_too_large' && !tooDeep) throw error;
    budget = 'change_size';
    return { tree: copy.tree, changes: [], discarded: [] };
  });
  const stored = storeChange(folder, frozen.changes, copy);
  const work = {
    budget_exhausted: budget,
    files_changed: fileChanges(stored.changes).length,
    protected_changed: fewNames(protectedChanges(stored, protection)),
  };
  const spec = earlyRefusal(work, acceptance.checksUnchanged) === undefined ? acceptance.check : undefined;
  const checking = spec && runCheck(fence, copy, spec);
  // The trees are written down while the check runs.
  const [checked, digests] = await Promise.all([checking, setImmediate().then(() => keepTrees(copy, frozen, stored))]);
  if (checked) writePrivate(attemptFile(folder, 'check.txt'), checked.output);
  const again = checked ? await rehash(copy, frozen) : frozen.tree;
  const tampered = again === frozen.tree ? [] : differingPaths(frozen.tree, again);
  return {
    facts: {
      ...work,
      ...digests,
      tree_rehashed: tampered.length === 0 ? digests.tree_after : treeHash(again),
      check: checked?.result ?? null,
    },
    checked,
    discarded: frozen.discarded.map(pathText),
    tampered: tampered.map(pathText),
  };
}

function keepTrees(
  copy: WorkingCopy,
  frozen: Frozen,
  stored: StoredChange,
): Pick<Attempt, 'tree_before' | 'tree_after' | 'patch_sha256'> {
  const tree_before = copy.keptAs ?? keepTree(copy.home, copy.tree);
  const tree_after = keepTree(copy.home, frozen.tree);
  return { tree_before, tree_after, patch_sha256: writePatch(stored, attemptFile(stored.folder, 'change.patch')) };
}
