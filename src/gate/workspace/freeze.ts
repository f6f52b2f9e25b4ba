import { chmodSync, lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import type { PathChange } from '../change/change.ts';
import { ancestorsOf, type BytePath, locate, nameOf, parentOf, pathInside } from '../tree/byte-path.ts';
import { failureError } from '../tree/file-pool.ts';
import { type Item, NO_DIGEST, sameItem, type Tree } from '../tree/tree.ts';
import { CACHE_FOLDERS, type Listed, walk } from '../tree/walk.ts';
import { markTime, mayHaveChanged } from './disk-clock.ts';
import { writePrivateGit } from './private-git.ts';
import { reclaim, removeTree } from './remove-tree.ts';
import { FOLDER, type WorkingCopy } from './working-copy.ts';

export interface Frozen {
  /** What the project will be once the changes are applied. */
  tree: Tree;
  /** In the order of their paths. */
  changes: PathChange[];
  /** The outermost paths of the changes that count for nothing. */
  discarded: BytePath[];
}

/** A sparse file costs an agent nothing, and would keep the gate hashing for hours. */
const MAX_CHANGED_BYTES = 4 * 1024 ** 3;

interface Survey {
  tree: Tree;
  /** Everything in the copy, ignored or not, but for what lies inside a stray or a mount point. */
  found: Map<BytePath, Item>;
  /** What may never be delivered, and was not there before. */
  strays: BytePath[];
}

/** Reads again only the files whose stamps have moved. */
async function survey(copy: WorkingCopy): Promise<Survey> {
  const { root, pool, files, folders, withheld } = copy;
  const scope = { ...copy.scope, absent: new Set(['.git']) };
  const mountPoints = new Set(copy.borrowed.map(({ path }) => path));
  const isStray = ({ path, type, ignored }: Listed): boolean =>
    type === 'special' ||
    withheld.has(path) ||
    copy.scope.absent.has(path) ||
    (ignored && !files.has(path) && !folders.has(path) && !mountPoints.has(path));
  const result: Survey = { tree: new Map(), found: new Map(), strays: [] };
  const note = ({ path, ignored }: Listed, item: Item): void => {
    result.found.set(path, item);
    if (!ignored && !mountPoints.has(path)) result.tree.set(path, item);
  };

  const present: Listed[] = [];
  for (const listing of walk(root, scope, (folder) => !isStray(folder) && !mountPoints.has(folder.path))) {
    for (const listed of listing) {
      if (isStray(listed)) result.strays.push(listed.path);
      else if (mountPoints.has(listed.path)) note(listed, { kind: listed.type, digest: NO_DIGEST });
      else present.push(listed);
    }
  }

  const stamps = await pool.run('stamp', { root }, present);
  let changedBytes = 0;
  const touched = present.filter((listed, index) => {
    const stamp = stamps[index]!;
    if (typeof stamp === 'string') throw failureError(stamp, 'read', root, listed.path);
    // Root could read on, but the check could not, and would pass over what the project will still hold.
    const needed = listed.type === 'folder' ? 0o700 : 0o400;
    if ((stamp.mode & needed) !== needed) throw failureError('EACCES', 'read', root, listed.path);
    if (listed.type === 'folder') {
      note(listed, FOLDER);
      return false;
    }
    const copied = files.get(listed.path);
    if (copied?.inode === stamp.inode && copied.changedMs === stamp.changedMs) {
      note(listed, copied);
      return false;
    }
    if (stamp.size !== copied?.size) changedBytes += stamp.size;
    return true;
  });
  if (changedBytes > MAX_CHANGED_BYTES) {
    throw new VacantError('change_too_large', `The changed files hold over ${MAX_CHANGED_BYTES / 1024 ** 3} GiB.`);
  }
  for (const [index, item] of (await pool.run('hash', { root }, touched)).entries()) {
    if (typeof item === 'string') throw failureError(item, 'read', root, touched[index]!.path);
    note(touched[index]!, item);
  }
  for (const path of withheld) {
    if (copy.tree.has(path)) result.tree.set(path, copy.tree.get(path)!);
  }
  return result;
}

/** The frozen tree as it now stands on disk. */
export async function rehash(copy: WorkingCopy, frozen: Frozen): Promise<Tree> {
  return (await mayHaveChanged(copy.root, join(copy.scratch, 'frozen'))) ? (await survey(copy)).tree : frozen.tree;
}

/**
 * Finds what the agent changed, and takes back all of it that will not be delivered, so that the check meets the
 * project and the change and nothing else. The agent's processes must be gone.
 */
export async function freeze(copy: WorkingCopy): Promise<Frozen> {
  chmodSync(copy.root, 0o755);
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
  for (const path of copy.folders) if (!found.has(path)) compare(path, FOLDER, undefined);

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
  const suiteInside = suite && pathInside(workspace, suite);
  const inTheWay = ancestorsOf(suiteInside ?? '').find((path) => (found.get(path)?.kind ?? 'folder') !== 'folder');
  if (inTheWay !== undefined)
    throw new VacantError('suite_displaced', 'The agent replaced a folder above the held-out suite.');
  if (lstatSync(join(root, '.git'), { throwIfNoEntry: false })) await removeTree(join(root, '.git'));
  if (repository !== undefined) writePrivateGit(root, repository, copy.fence.relocates);
}
