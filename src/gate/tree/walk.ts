import { type Dirent, existsSync, readdirSync } from 'node:fs';
import type { Ignore } from 'ignore';
import { VacantError } from '../../log/vacant-error.ts';
import { fileError } from '../../store/file-error.ts';
import { type BytePath, childOf, locate, pathText } from './byte-path.ts';
import { patterns, rootedRules } from './ignore-rules.ts';
import { readSmallFile } from './read-item.ts';

export interface Listed {
  path: BytePath;
  type: 'file' | 'link' | 'folder' | 'special';
  /** Not part of the tree: it is neither hashed nor delivered. */
  ignored: boolean;
}

/** What decides, beside the tree's own `.gitignore` files, which paths belong to it. */
export interface Scope {
  /** Files that git tracks, and the folders above them. No rule ignores these. */
  tracked: ReadonlySet<BytePath>;
  /** The rules from outside the tree, which hold from the repository's root. */
  outerRules: readonly string[];
  /** The way from the repository's root to the tree's, with a final `/` unless it is empty. */
  prefix: string;
  /** The patterns of `--allow-change`. One that spells out a dependency folder makes it part of the tree. */
  allowChange: readonly string[];
  /** Not listed at all. */
  absent: ReadonlySet<BytePath>;
}

export const DEPENDENCY_FOLDERS: ReadonlySet<string> = new Set(['node_modules', '.venv', 'venv', '.tox', '.nox']);

/** Stale bytecode can stand in for a source file, so these are not even copied. */
export const CACHE_FOLDERS: ReadonlySet<string> = new Set([
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
]);

export const MAX_TREE_PATHS = 2_000_000;

// Also the spellings that a disk which folds case, HFS+ or NTFS reads as `.git`.
const GIT_FOLDER = /^(?:\.git[. ]*|git~1)$/i;
const HFS_IGNORABLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

export function isGitName(name: BytePath): boolean {
  return GIT_FOLDER.test(name.length > 6 ? pathText(name).replace(HFS_IGNORABLE, '') : name);
}

interface Rules {
  lines: readonly string[];
  /** Absent while there are no rules. */
  matcher?: Ignore;
}

/** `all` and `none` hold for everything below a folder that is ignored, or that the user has opened to change. */
type Ignoring = Rules | 'all' | 'none';

export function listFolder(root: string, folder: BytePath): Dirent[] {
  return readdirSync(locate(root, folder), { withFileTypes: true, encoding: 'latin1' });
}

/**
 * Lists a tree, each folder before its content, and follows no link. Anything named `.git` is listed as ignored and
 * never entered. `enter` is asked about every other folder.
 */
export function* walk(root: string, scope: Scope, enter: (folder: Listed) => boolean): Generator<Listed[]> {
  const pending: [BytePath, Ignoring][] = [['', withRules({ lines: [] }, scope.outerRules)]];
  let paths = 0;
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [folder, inherited] = next;
    const { entries, ignoring } = openFolder(root, folder, inherited, scope);
    const listing: Listed[] = [];
    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (scope.absent.has(path)) continue;
      const type = entry.isFile()
        ? 'file'
        : entry.isDirectory()
          ? 'folder'
          : entry.isSymbolicLink()
            ? 'link'
            : 'special';
      if (isGitName(entry.name)) {
        listing.push({ path, type, ignored: true });
        continue;
      }
      const below = ignoringAt(path, entry.name, type, ignoring, scope);
      const listed: Listed = { path, type, ignored: below === 'all' && !scope.tracked.has(path) };
      listing.push(listed);
      if (type === 'folder' && enter(listed)) pending.push([path, below]);
    }
    paths += listing.length;
    if (paths > MAX_TREE_PATHS) {
      throw new VacantError('tree_too_large', `${root} holds over ${MAX_TREE_PATHS} paths. Gate a folder inside it.`);
    }
    yield listing;
  }
}

/** Whether a walk would leave out a file at `path`, which need not exist. */
export function ignoresFile(root: string, path: BytePath, scope: Scope): boolean {
  let [folder, ignoring]: [BytePath, Ignoring] = ['', withRules({ lines: [] }, scope.outerRules)];
  for (const name of path.split('/')) {
    if (existsSync(locate(root, folder))) ({ ignoring } = openFolder(root, folder, ignoring, scope));
    folder = childOf(folder, name);
    if (scope.absent.has(folder)) return true;
    ignoring = ignoringAt(folder, name, folder === path ? 'file' : 'folder', ignoring, scope);
  }
  return ignoring === 'all' && !scope.tracked.has(path);
}

function openFolder(
  root: string,
  folder: BytePath,
  inherited: Ignoring,
  { prefix }: Scope,
): { entries: Dirent[]; ignoring: Ignoring } {
  try {
    const entries = listFolder(root, folder);
    if (typeof inherited === 'string' || !entries.some(({ name }) => name === '.gitignore')) {
      return { entries, ignoring: inherited };
    }
    const text = readSmallFile(locate(root, childOf(folder, '.gitignore'))) ?? '';
    const rules = rootedRules(text, `${prefix}${pathText(folder)}`.replace(/\/$/, ''));
    return { entries, ignoring: withRules(inherited, rules) };
  } catch (error) {
    // A database's data folder, say, which belongs to another user and to no tree.
    if (inherited === 'all' && (error as NodeJS.ErrnoException).code === 'EACCES')
      return { entries: [], ignoring: 'all' };
    throw fileError(error, 'read', `${root}/${pathText(folder)}`);
  }
}

function withRules(rules: Rules, added: readonly string[]): Rules {
  if (added.length === 0) return rules;
  const lines = [...rules.lines, ...added];
  return { lines, matcher: patterns(lines) };
}

function ignoringAt(path: BytePath, name: BytePath, type: Listed['type'], above: Ignoring, scope: Scope): Ignoring {
  if (typeof above === 'string') return above;
  if (type !== 'folder' && scope.tracked.has(path)) return above;
  if (type !== 'file' && DEPENDENCY_FOLDERS.has(name)) return isOpened(path, name, scope) ? 'none' : 'all';
  if (type === 'folder' && CACHE_FOLDERS.has(name)) return 'all';
  return above.matcher?.ignores(`${scope.prefix}${pathText(path)}${type === 'folder' ? '/' : ''}`) ? 'all' : above;
}

function isOpened(path: BytePath, name: BytePath, { allowChange }: Scope): boolean {
  const naming = allowChange.filter((pattern) => pattern.split('/').includes(name));
  return patterns(naming).ignores(`${pathText(path)}/any`);
}
