import { existsSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../net/proxy/providers.ts';
import type { Fence, Mount } from '../fence/fence.ts';
import {
  type BytePath,
  isWithin,
  locate,
  nameOf,
  parentOf,
  pathInside,
  pathText,
  toBytePath,
} from '../tree/byte-path.ts';
import type { CopiedItem } from '../tree/file-jobs.ts';
import { type FilePool, failureError } from '../tree/file-pool.ts';
import { type Item, NO_DIGEST, type Tree } from '../tree/tree.ts';
import { CACHE_FOLDERS, isGitName, type Listed, type Scope, walk } from '../tree/walk.ts';
import { isSecret, LARGE_BYTES, mayBorrow } from './borrowing.ts';
import { markTime } from './disk-clock.ts';
import { objectsMount, writePrivateGit } from './private-git.ts';
import { absolutePath, type Repository, readRepository, scopeOf } from './repository.ts';

export interface Suite {
  source: string;
  /** Where checks find it, beside its own path. The agent's copy has nothing there. */
  at: string;
  /** The private copy that checks are shown. */
  copy?: string;
}

export interface CopyOptions {
  /** All paths are absolute and free of links. */
  workspace: string;
  /** An empty private folder, which the caller removes. */
  scratch: string;
  home: string;
  env: Environment;
  fence: Pick<Fence, 'relocates' | 'overlays'>;
  pool: FilePool;
  allowChange: readonly string[];
  /** Secrets that the agent may have after all. */
  read: readonly string[];
  suite?: Suite;
  /** Called when `viewOf` is final, before the files are copied. */
  onMountsKnown?(copy: WorkingCopy): void;
}

export interface WorkingCopy extends CopyOptions {
  root: string;
  packs: string;
  scope: Scope;
  /** Absent when the copy has no `.git`. */
  repository?: Repository;
  /** The project as it was copied. */
  tree: Tree;
  /** The hash of `tree`, once its manifest is kept. */
  keptAs?: string;
  /** All that was put in the copy, ignored paths included. */
  files: Map<BytePath, CopiedItem>;
  /** With each one's inode, by which a folder that was moved into another's place is known. */
  folders: Map<BytePath, number>;
  /** What the copy lacks on purpose: secrets, special files and the held-out suite. */
  withheld: Set<BytePath>;
  /** Large ignored paths, mounted from the project. */
  borrowed: Listed[];
}

export const FOLDER: Item = { kind: 'folder', digest: NO_DIGEST };

const MAX_BORROWED = 200;

/** Hashes the project and copies it in one reading, so that the hash is that of the copy whatever the user edits. */
export async function makeWorkingCopy(options: CopyOptions): Promise<WorkingCopy> {
  const { workspace, scratch, env, fence, suite } = options;
  const repository = await readRepository(workspace, env);
  await options.pool.expect(repository?.tracked.size ?? 0);
  const suiteInside = suite && pathInside(workspace, suite.at);
  const historyHoldsSuite = suiteInside !== undefined && repository?.tracked.has(suiteInside);
  const copy: WorkingCopy = {
    ...options,
    root: join(scratch, 'project'),
    packs: join(scratch, 'packs'),
    scope: scopeOf(workspace, repository, options),
    repository: repository?.prefix === '' && !historyHoldsSuite ? repository : undefined,
    tree: new Map(),
    files: new Map(),
    folders: new Map(),
    withheld: new Set(suiteInside === undefined ? [] : [suiteInside]),
    borrowed: [],
  };
  mkdirSync(copy.root);
  mkdirSync(copy.packs);
  const plan = await layOut(copy);
  if (copy.repository !== undefined) writePrivateGit(copy.root, copy.repository, fence.relocates);
  options.onMountsKnown?.(copy);
  await fill(copy, plan);
  await markTime(join(scratch, 'copied'));
  return copy;
}

interface Plan {
  toCopy: Listed[];
  toHash: Listed[];
}

/** Makes the folders, and decides what becomes of each file. */
async function layOut(copy: WorkingCopy): Promise<Plan> {
  const { workspace, root, scope, pool, tree, folders, withheld, borrowed } = copy;
  const inside = (paths: readonly string[]): BytePath[] => paths.flatMap((path) => pathInside(workspace, path) ?? []);
  const [suite] = inside(copy.suite === undefined ? [] : [copy.suite.at]);
  const released = inside(copy.read);
  const guarded = [...scope.absent, ...(suite === undefined ? [] : [suite])];
  const plan: Plan = { toCopy: [], toHash: [] };

  function isWithheld({ path, type, ignored }: Listed): boolean {
    if (type === 'special' || path === suite || withheld.has(parentOf(path))) return true;
    if (!isSecret({ path, ignored }) || scope.tracked.has(path)) return false;
    const isVirtualEnvironment = type === 'folder' && existsSync(locate(workspace, `${path}/pyvenv.cfg`));
    return !isVirtualEnvironment && !released.some((named) => isWithin(path, named) || isWithin(named, path));
  }

  // A mount names its path as text.
  const isMountable = (path: BytePath): boolean =>
    copy.fence.overlays && borrowed.length < MAX_BORROWED && toBytePath(pathText(path)) === path;

  function enter(folder: Listed): boolean {
    const { path, ignored } = folder;
    if (isWithheld(folder)) {
      withheld.add(path);
      return !ignored;
    }
    if (ignored && CACHE_FOLDERS.has(nameOf(path))) return false;
    mkdirSync(locate(root, path));
    folders.set(path, lstatSync(locate(root, path)).ino);
    if (!ignored) tree.set(path, FOLDER);
    if (!ignored || !isMountable(path) || guarded.some((held) => isWithin(held, path))) return true;
    if (!mayBorrow(workspace, path)) return true;
    borrowed.push(folder);
    return false;
  }

  const isLargeFile = ({ path }: Listed): boolean =>
    (lstatSync(locate(workspace, path), { throwIfNoEntry: false })?.size ?? 0) > LARGE_BYTES;

  for (const listing of walk(workspace, scope, enter)) {
    for (const listed of listing) {
      if (listed.type === 'folder' || (listed.ignored && isGitName(nameOf(listed.path)))) continue;
      if (isWithheld(listed)) {
        withheld.add(listed.path);
        if (!listed.ignored) plan.toHash.push(listed);
      } else if (listed.ignored && isMountable(listed.path) && isLargeFile(listed)) {
        writeFileSync(locate(root, listed.path), '');
        borrowed.push(listed);
      } else {
        plan.toCopy.push(listed);
      }
    }
    await pool.expect(plan.toCopy.length);
  }
  return plan;
}

async function fill({ workspace, root, packs, pool, tree, files }: WorkingCopy, plan: Plan): Promise<void> {
  function succeeded<Result>(result: Result | string, { path, ignored }: Listed): result is Result {
    if (typeof result !== 'string') return true;
    if (result === 'ENOENT' || (ignored && result === 'EACCES')) return false;
    throw failureError(result, 'copy', workspace, path);
  }
  const copied = await pool.run('copy', { root: workspace, to: root, packs }, plan.toCopy);
  for (const [index, listed] of plan.toCopy.entries()) {
    const item = copied[index]!;
    if (!succeeded(item, listed)) continue;
    files.set(listed.path, item);
    if (!listed.ignored) tree.set(listed.path, item);
  }
  const hashed = await pool.run('hash', { root: workspace }, plan.toHash);
  for (const [index, listed] of plan.toHash.entries()) {
    const item = hashed[index]!;
    if (succeeded(item, listed)) tree.set(listed.path, item);
  }
}

/** The copy at the project's path, and what it borrows from the project. */
export function viewOf(copy: WorkingCopy, access: 'write' | 'throwaway'): { workspace: Mount; mounts: Mount[] } {
  const { workspace, root, repository, borrowed, fence } = copy;
  const mounts = borrowed.map(({ path, type }): Mount => {
    const source = absolutePath(workspace, path);
    return { source, at: source, access: type === 'folder' ? 'throwaway' : 'read' };
  });
  if (repository !== undefined) mounts.push(objectsMount(workspace, repository, fence.relocates));
  return { workspace: { source: root, at: workspace, access }, mounts };
}
