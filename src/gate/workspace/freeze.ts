import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import type { PathChange } from '../change/change.ts';
import { ancestorsOf, type BytePath, locate, nameOf, parentOf, pathInside } from '../tree/byte-path.ts';
import { type Item, sameItem, type Tree } from '../tree/tree.ts';
import { CACHE_FOLDERS, type Listed } from '../tree/walk.ts';
import { changedSince, markTime } from './disk-clock.ts';
import { writePrivateGit } from './private-git.ts';
import { reclaim, removeTree } from './remove-tree.ts';
import { survey } from './survey.ts';
import { FOLDER, type WorkingCopy } from './working-copy.ts';

export interface Frozen {
  /** What the project will be once the changes are applied. */
  tree: Tree;
  /** In the order of their paths. */
  changes: PathChange[];
  /** The outermost paths of the changes that count for nothing. */
  discarded: BytePath[];
}

/** The frozen tree as it now stands on disk. */
export async function rehash(copy: WorkingCopy, frozen: Frozen): Promise<Tree> {
  const changed = await changedSince(copy.root, join(copy.scratch, 'frozen'));
  return changed?.size === 0 ? frozen.tree : (await survey(copy)).tree;
}

/**
 * Finds what the agent changed, and takes back all of it that will not be delivered, so that the check meets the
 * project and the change and nothing else. The agent's processes must be gone.
 */
export async function freeze(copy: WorkingCopy): Promise<Frozen> {
  if ((lstatSync(copy.root).mode & 0o700) !== 0o700) await reclaim(copy.root);
  const { tree, found, strays } = await survey(copy).catch(async (error: VacantError) => {
    if (error.code !== 'permission_denied') throw error;
    await reclaim(copy.root);
    return survey(copy);
  });
  const changes = new Map<BytePath, PathChange>();
  const reverted: BytePath[] = [];
  const mountPoints = new Set(copy.borrowed.map(({ path }) => path));

  function compare(path: BytePath, before: Item | undefined, after: Item | undefined): void {
    if (sameItem(before, after) || mountPoints.has(path)) return;
    const counts = after === undefined ? copy.tree.has(path) : tree.has(path);
    if (counts) changes.set(path, { path, before: before ?? null, after: after ?? null });
    else reverted.push(path);
  }
  for (const [path, item] of found)
    compare(path, copy.files.get(path) ?? (copy.folders.has(path) ? FOLDER : undefined), item);
  for (const [path, item] of copy.files) if (!found.has(path)) compare(path, item, undefined);
  for (const path of copy.folders.keys()) if (!found.has(path)) compare(path, FOLDER, undefined);

  const discarded = [...strays, ...reverted].sort();
  await removeAll(copy, [...strays, ...reverted.filter((path) => found.has(path))]);
  for (const path of reverted) found.delete(path);
  await restore(copy, reverted.sort(), found, changes);
  await renewMountPoints(copy, found);
  await markTime(join(copy.scratch, 'frozen'));
  const outermost = new Set(discarded);
  return {
    tree,
    changes: [...changes.keys()].sort().map((path) => changes.get(path)!),
    discarded: discarded.filter((path) => !outermost.has(parentOf(path)) && !CACHE_FOLDERS.has(nameOf(path))),
  };
}

async function removeAll({ root }: WorkingCopy, paths: readonly BytePath[]): Promise<void> {
  const remove = (): void => {
    for (const path of paths) rmSync(locate(root, path), { recursive: true, force: true });
  };
  try {
    remove();
  } catch {
    await reclaim(root);
    remove();
  }
}

/** Puts ignored paths back from the project, with any folders around them that the agent removed. */
async function restore(
  copy: WorkingCopy,
  paths: readonly BytePath[],
  found: Map<BytePath, Item>,
  changes: Map<BytePath, PathChange>,
): Promise<void> {
  function ensureFolder(folder: BytePath): boolean {
    if (found.has(folder)) return found.get(folder)!.kind === 'folder';
    mkdirSync(locate(copy.root, folder));
    found.set(folder, FOLDER);
    changes.delete(folder);
    return true;
  }
  const files: Listed[] = [];
  for (const path of paths) {
    if (!ancestorsOf(path).every(ensureFolder)) continue;
    if (copy.folders.has(path)) ensureFolder(path);
    else files.push({ path, type: 'special', ignored: true });
  }
  // A file that the user has removed meanwhile stays absent.
  await copy.pool.run('copy', { root: copy.workspace, to: copy.root }, files);
}

/** Nothing is mounted where the agent may have left a link, and the check gets a repository that it never touched. */
async function renewMountPoints(copy: WorkingCopy, found: Map<BytePath, Item>): Promise<void> {
  const { root, workspace, repository, suite } = copy;
  copy.borrowed = copy.borrowed.filter(({ path, type }) => found.get(path)?.kind === type);
  const suiteInside = suite && pathInside(workspace, suite.at);
  const inTheWay = ancestorsOf(suiteInside ?? '').find((path) => (found.get(path)?.kind ?? 'folder') !== 'folder');
  if (inTheWay !== undefined)
    throw new VacantError('suite_displaced', 'The agent replaced a folder above the held-out suite.');
  if (lstatSync(join(root, '.git'), { throwIfNoEntry: false })) await removeTree(join(root, '.git'));
  if (repository !== undefined) writePrivateGit(root, repository, copy.fence.relocates);
}
