import { join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { type BytePath, parentOf } from '../tree/byte-path.ts';
import { failureError } from '../tree/file-pool.ts';
import { type Item, NO_DIGEST, type Tree } from '../tree/tree.ts';
import { type Listed, walk } from '../tree/walk.ts';
import { changedSince } from './disk-clock.ts';
import { FOLDER, type WorkingCopy } from './working-copy.ts';

export interface Survey {
  tree: Tree;
  /** Everything in the copy, ignored or not, but for strays and what lies under a mount point. */
  found: Map<BytePath, Item>;
  /** What may never be delivered, and was not there before. */
  strays: BytePath[];
}

/** A sparse file costs an agent nothing, and would keep the gate hashing for hours. */
const MAX_CHANGED_BYTES = 4 * 1024 ** 3;

/** What a copy holds now. It reads again only the files that have changed, or whose folders have. */
export async function survey(copy: WorkingCopy): Promise<Survey> {
  const { root, pool, files, folders, withheld } = copy;
  const changing = changedSince(root, join(copy.scratch, 'copied'));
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

  const [presentFolders, presentFiles]: [Listed[], Listed[]] = [[], []];
  const scope = { ...copy.scope, absent: new Set(['.git']) };
  for (const listing of walk(root, scope, (folder) => !isStray(folder) && !mountPoints.has(folder.path))) {
    for (const listed of listing) {
      if (isStray(listed)) result.strays.push(listed.path);
      else if (mountPoints.has(listed.path)) note(listed, { kind: listed.type, digest: NO_DIGEST });
      else (listed.type === 'folder' ? presentFolders : presentFiles).push(listed);
    }
  }

  const changed = await changing;
  const untouched = new Set<BytePath>(changed?.has('') === false ? [''] : []);
  for (const [index, { inode }] of (await statAll(copy, presentFolders)).entries()) {
    const folder = presentFolders[index]!;
    note(folder, FOLDER);
    if (changed?.has(folder.path) === false && folders.get(folder.path) === inode) untouched.add(folder.path);
  }
  const suspects: Listed[] = [];
  for (const listed of presentFiles) {
    const copied = untouched.has(parentOf(listed.path)) && !changed!.has(listed.path) && files.get(listed.path);
    if (copied) note(listed, copied);
    else suspects.push(listed);
  }

  const resized = (await statAll(copy, suspects)).filter(
    ({ size }, at) => size !== files.get(suspects[at]!.path)?.size,
  );
  if (resized.reduce((bytes, { size }) => bytes + size, 0) > MAX_CHANGED_BYTES) {
    throw new VacantError('change_too_large', `The changed files hold over ${MAX_CHANGED_BYTES / 1024 ** 3} GiB.`);
  }
  for (const [index, item] of (await pool.run('hash', { root }, suspects)).entries()) {
    if (typeof item === 'string') throw failureError(item, 'read', root, suspects[index]!.path);
    note(suspects[index]!, item);
  }
  for (const path of withheld) {
    if (copy.tree.has(path)) result.tree.set(path, copy.tree.get(path)!);
  }
  return result;
}

async function statAll(
  { root, pool }: WorkingCopy,
  paths: readonly Listed[],
): Promise<{ inode: number; size: number }[]> {
  return (await pool.run('stat', { root }, paths)).map((stats, index) => {
    const { path, type } = paths[index]!;
    if (typeof stats === 'string') throw failureError(stats, 'read', root, path);
    // Root could read on, but the check could not, and would pass over what the project will still hold.
    const needed = type === 'folder' ? 0o700 : 0o400;
    if ((stats.mode & needed) !== needed) throw failureError('EACCES', 'read', root, path);
    return stats;
  });
}
