import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { realDisk } from '../../store/disk.ts';
import { readStored, refuseNewer } from '../../store/stored-json.ts';
import { type BytePath, locate, pathText } from '../tree/byte-path.ts';
import { type CopiedItem, writeAll } from '../tree/file-jobs.ts';
import { readItem } from '../tree/read-item.ts';
import { hasContent, type Item } from '../tree/tree.ts';

export interface Version extends Item {
  mode?: number;
}

export interface PathChange {
  path: BytePath;
  before: Version | null;
  after: Version | null;
}

/** Both sides of every changed path, kept in a folder that outlasts the working copy. */
export interface StoredChange {
  folder: string;
  changes: PathChange[];
}

export interface FileChange {
  path: string;
  change: 'added' | 'modified' | 'deleted';
}

const CHANGE_FILE = 'change.json';
const CHANGE_VERSION = 1;

/** Folders come and go with their files, and are not reported. */
export function fileChanges(changes: readonly PathChange[]): FileChange[] {
  return changes.flatMap(({ path, before, after }): FileChange[] => {
    if (!hasContent(before) && !hasContent(after)) return [];
    return [
      { path: pathText(path), change: !hasContent(before) ? 'added' : hasContent(after) ? 'modified' : 'deleted' },
    ];
  });
}

export function contentPath(folder: string, { digest }: Item): string {
  return join(folder, 'content', digest);
}

/** Absent only for a large file that the user edited while the agent ran. */
export function contentOf({ folder }: StoredChange, item: Item): Buffer | undefined {
  return existsSync(contentPath(folder, item)) ? readFileSync(contentPath(folder, item)) : undefined;
}

interface Sources {
  workspace: string;
  root: string;
  packs: string;
  files: ReadonlyMap<BytePath, CopiedItem>;
}

export function storeChange(folder: string, found: readonly PathChange[], sources: Sources): StoredChange {
  mkdirSync(join(folder, 'content'), { recursive: true, mode: 0o700 });

  /** False if the path no longer holds this item. */
  function keepFrom(root: string, path: BytePath, item: Item): boolean {
    if (existsSync(contentPath(folder, item))) return true;
    const aside = join(folder, 'content.partial');
    const descriptor = openSync(aside, 'w', 0o600);
    let digest: string | undefined;
    try {
      digest = readItem(locate(root, path), () => (piece) => writeAll(descriptor, piece))?.digest;
    } finally {
      closeSync(descriptor);
    }
    if (digest === item.digest) renameSync(aside, contentPath(folder, item));
    else rmSync(aside);
    return digest === item.digest;
  }

  for (const { path, before, after } of found) {
    if (hasContent(after) && !keepFrom(sources.root, path, after)) {
      throw new VacantError('tree_changed', `${pathText(path)} changed after the agent had ended.`);
    }
    if (!hasContent(before)) continue;
    const copied = sources.files.get(path)!;
    if (copied.pack === -1) keepFrom(sources.workspace, path, before);
    else if (!existsSync(contentPath(folder, before))) {
      writeFileSync(contentPath(folder, before), unpack(sources.packs, copied), { mode: 0o600 });
    }
  }
  const bare = (item: Version | null): Version | null =>
    item && { kind: item.kind, digest: item.digest, mode: item.mode };
  const changes = found.map(({ path, before, after }) => ({ path, before: bare(before), after: bare(after) }));
  realDisk.create(join(folder, CHANGE_FILE), Buffer.from(JSON.stringify({ version: CHANGE_VERSION, changes })));
  return { folder, changes };
}

function unpack(packs: string, { pack, offset, size }: CopiedItem): Buffer {
  const content = Buffer.alloc(size);
  const descriptor = openSync(join(packs, String(pack)), 'r');
  try {
    readSync(descriptor, content, 0, size, offset);
  } finally {
    closeSync(descriptor);
  }
  return content;
}

export function loadChange(folder: string): StoredChange | undefined {
  const path = join(folder, CHANGE_FILE);
  if (!existsSync(path)) return undefined;
  const { version, changes } = readStored(path);
  refuseNewer(path, version, CHANGE_VERSION);
  if (Array.isArray(changes)) return { folder, changes };
  throw new VacantError('damaged_run', `${path} is damaged: it is not JSON with a list of changes.`);
}
