/**
 * Moves a project to one side of a change. Each path is replaced in one step and only while it holds the other side,
 * so the same call finishes a move that a crash cut short, and the opposite call takes it back.
 */
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { fileError } from '../../store/file-error.ts';
import { ancestorsOf, type BytePath, childOf, locate, parentOf, pathText } from '../tree/byte-path.ts';
import { writeAll } from '../tree/file-jobs.ts';
import { readItem } from '../tree/read-item.ts';
import { hasContent, type Item, sameItem } from '../tree/tree.ts';
import { listFolder } from '../tree/walk.ts';
import { contentOf, contentPath, type PathChange, type StoredChange, type Version } from './change.ts';

export type Side = 'before' | 'after';

const SYNCS_AT_ONCE = 32;

class Move {
  readonly #workspace: string;
  readonly #stored: StoredChange;
  readonly #to: Side;
  readonly #from: Side;
  readonly #changes: Map<BytePath, PathChange>;

  constructor(workspace: string, stored: StoredChange, to: Side) {
    this.#workspace = workspace;
    this.#stored = stored;
    this.#to = to;
    this.#from = to === 'after' ? 'before' : 'after';
    this.#changes = new Map(stored.changes.map((change) => [change.path, change]));
  }

  /** The outermost ancestor that is not a real folder. Nothing is read or written through one. */
  #obstacle(path: BytePath): BytePath | undefined {
    return ancestorsOf(path).find((folder) => !this.#stats(folder)?.isDirectory());
  }

  #stats(path: BytePath): Stats | undefined {
    return lstatSync(locate(this.#workspace, path), { throwIfNoEntry: false });
  }

  #current(path: BytePath): Item | undefined {
    return this.#obstacle(path) === undefined ? readItem(locate(this.#workspace, path)) : undefined;
  }

  /** The changes whose paths do not yet hold the side that is wanted. */
  pending(): PathChange[] {
    return this.#stored.changes.filter((change) => !sameItem(this.#current(change.path), change[this.#to]));
  }

  isBlocked(change: PathChange, current = this.#current(change.path)): boolean {
    const { path } = change;
    const [from, to] = [change[this.#from], change[this.#to]];
    const obstacle = this.#obstacle(path);
    if (obstacle !== undefined && this.#changes.get(obstacle)?.[this.#to]?.kind !== 'folder') return true;
    // A path that changes between file and folder is empty for a moment.
    if (current === undefined && (from?.kind === 'folder' || to?.kind === 'folder')) return false;
    if (!sameItem(current, from)) return true;
    if (hasContent(to) && !existsSync(contentPath(this.#stored.folder, to))) return true;
    return current?.kind === 'folder' && to !== null && this.#holdsStrangers(path);
  }

  #holdsStrangers(folder: BytePath): boolean {
    return listFolder(this.#workspace, folder).some((entry) => {
      const path = childOf(folder, entry.name);
      return !this.#changes.has(path) || (entry.isDirectory() && this.#holdsStrangers(path));
    });
  }

  /** Beside its target, since a rename cannot cross disks. The name is fixed, so that a later move can clear it. */
  #staged(index: number): BytePath {
    const run = basename(dirname(this.#stored.folder));
    return childOf(parentOf(this.#stored.changes[index]!.path), `.vacant-${run}-${index}`);
  }

  clearStaged(): void {
    for (const index of this.#stored.changes.keys()) {
      const staged = this.#staged(index);
      if (this.#obstacle(staged) === undefined) rmSync(locate(this.#workspace, staged), { force: true });
    }
  }

  /** Returns the paths that turned out to hold neither side, which are left as they are. */
  async perform(): Promise<BytePath[]> {
    const { changes } = this.#stored;
    const skipped = new Set<BytePath>();
    const due = (change: PathChange): boolean => {
      const { path } = change;
      const current = this.#current(path);
      if (sameItem(current, change[this.#to])) return false;
      if (this.#obstacle(path) !== undefined || this.isBlocked(change, current)) skipped.add(path);
      return !skipped.has(path);
    };
    const isFolder = (item: Version | null): boolean => item?.kind === 'folder';
    for (const change of changes.toReversed()) {
      const [from, to] = [change[this.#from], change[this.#to]];
      if (from !== null && (to === null || isFolder(from) || isFolder(to)) && due(change)) this.#remove(change.path);
    }
    const staged: number[] = [];
    for (const [index, change] of changes.entries()) {
      const to = change[this.#to];
      if (to === null || !due(change)) continue;
      if (isFolder(to)) mkdirSync(locate(this.#workspace, change.path));
      else this.#stage(index, to, staged);
    }
    const files = staged.filter((index) => changes[index]![this.#to]!.kind !== 'link');
    await syncAll(files.map((index) => locate(this.#workspace, this.#staged(index))));
    for (const index of staged) {
      const change = changes[index]!;
      // Asked again at the last moment: an editor may have saved the file since.
      if (due(change)) renameSync(locate(this.#workspace, this.#staged(index)), locate(this.#workspace, change.path));
    }
    const folders = [...new Set(changes.map(({ path }) => parentOf(path)))];
    await syncAll(
      folders
        .filter((folder) => this.#current(folder)?.kind === 'folder')
        .map((folder) => locate(this.#workspace, folder)),
    );
    return [...skipped];
  }

  /** A folder that still holds something of the user's stays. */
  #remove(path: BytePath): void {
    const stats = this.#stats(path);
    if (stats === undefined) return;
    if (!stats.isDirectory()) unlinkSync(locate(this.#workspace, path));
    else if (listFolder(this.#workspace, path).length === 0) rmdirSync(locate(this.#workspace, path));
  }

  #stage(index: number, to: Version, staged: number[]): void {
    const target = locate(this.#workspace, this.#staged(index));
    staged.push(index);
    if (to.kind === 'link') {
      symlinkSync(contentOf(this.#stored, to)!, target);
      return;
    }
    const present = this.#stats(this.#stored.changes[index]!.path);
    const replaced = present?.isFile() ? present : undefined;
    const kept = replaced ? replaced.mode : this.#to === 'before' ? to.mode : undefined;
    const descriptor = openSync(target, 'wx', withKind(kept ?? (to.mode ?? 0o666) | 0o600, to));
    try {
      const source = contentPath(this.#stored.folder, to);
      if (readItem(source, () => (piece) => writeAll(descriptor, piece))?.digest !== to.digest) {
        throw new VacantError('content_damaged', `${source} is not the content that the run kept.`);
      }
      if (kept !== undefined) fchmodSync(descriptor, withKind(kept, to));
      const owner = replaced ?? this.#stats(parentOf(this.#staged(index)))!;
      if (process.getuid?.() === 0) fchownSync(descriptor, owner.uid, owner.gid);
    } finally {
      closeSync(descriptor);
    }
  }
}

/** The same permissions, made to agree with the item on whether it is executable. */
function withKind(mode: number, { kind }: Item): number {
  const permissions = mode & 0o777;
  if (Boolean(permissions & 0o100) === (kind === 'executable')) return permissions;
  return kind === 'executable' ? permissions | 0o100 | ((permissions & 0o044) >> 2) : permissions & 0o666;
}

/** Syncs that wait together share one commit of the disk's journal. */
async function syncAll(locations: readonly (string | Buffer)[]): Promise<void> {
  for (let start = 0; start < locations.length; start += SYNCS_AT_ONCE) {
    const syncing = locations.slice(start, start + SYNCS_AT_ONCE).map(async (location) => {
      const file = await open(location, 'r');
      await file.sync().finally(() => file.close());
    });
    await Promise.all(syncing);
  }
}

/**
 * All or nothing. Returns the paths at which the user's own edits stand in the way, and then leaves the project as it
 * found it.
 */
export async function moveTo(side: Side, workspace: string, stored: StoredChange): Promise<string[]> {
  const move = new Move(workspace, stored, side);
  try {
    move.clearStaged();
    const pending = move.pending();
    const conflicts = pending.filter((change) => move.isBlocked(change));
    if (conflicts.length > 0) return conflicts.map(({ path }) => pathText(path));
    const items = stored.changes.flatMap(({ before, after }) => [before, after]).filter(hasContent);
    const kept = items.map((item) => contentPath(stored.folder, item)).filter(existsSync);
    await syncAll([...new Set(kept), join(stored.folder, 'content')]);
    const retreat = new Move(workspace, { ...stored, changes: pending }, side === 'after' ? 'before' : 'after');
    const late = await move
      .perform()
      .finally(() => move.clearStaged())
      .catch(async (error) => {
        await retreat.perform().catch(() => {
          const advice = 'Mend the cause, and "vacant undo" takes the rest back';
          throw new VacantError('half_applied', `${workspace} is half changed: ${error.message}. ${advice}.`);
        });
        throw error;
      });
    if (late.length > 0) await retreat.perform().finally(() => retreat.clearStaged());
    return late.map(pathText);
  } catch (error) {
    throw fileError(error, 'change', (error as NodeJS.ErrnoException).path ?? workspace);
  }
}

/** Takes back what is left of a move that was cut short, around any edits that the user has made since. */
export async function takeBack(workspace: string, stored: StoredChange): Promise<void> {
  const move = new Move(workspace, stored, 'before');
  move.clearStaged();
  await move.perform().finally(() => move.clearStaged());
}
