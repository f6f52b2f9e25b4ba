import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { VacantError } from '../../log/vacant-error.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import { ancestorsOf, type BytePath, parentOf, pathInside, pathText } from '../tree/byte-path.ts';
import { rootedRules } from '../tree/ignore-rules.ts';
import type { Scope } from '../tree/walk.ts';

/** What git says of the user's own project. Git is never run on an agent's copy outside the fence. */
export interface Repository {
  gitFolder: string;
  /** Differs from `gitFolder` in a linked worktree. */
  commonFolder: string;
  prefix: string;
  tracked: Set<BytePath>;
  outerRules: string[];
  /** `null` before the first commit. */
  commit: string | null;
  /** Lines of `<object> <ref>`, for branches, tags and remote branches. */
  refs: Buffer;
  config: Map<string, string>;
}

const execute = promisify(execFile);

export async function runGit(folder: string, args: readonly string[], env: Environment): Promise<Buffer> {
  // Inside a git hook these would point at whatever repository ran the hook.
  const own = { ...env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const options = { cwd: folder, env: own, encoding: 'buffer', maxBuffer: 2 ** 30 } as const;
  return (await execute('git', ['-c', 'core.fsmonitor=false', ...args], options)).stdout;
}

function liesInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && liesInRepository(dirname(folder)));
}

export async function readRepository(workspace: string, env: Environment): Promise<Repository | undefined> {
  if (!liesInRepository(workspace)) return undefined;
  const git = (...args: string[]): Promise<Buffer> => runGit(workspace, args, env);
  const [places, files, refs, settings, head] = await Promise.all([
    git('rev-parse', '--absolute-git-dir', '--git-common-dir', '--show-toplevel', '--show-prefix'),
    git('ls-files', '-z', '--recurse-submodules'),
    git('for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags', 'refs/remotes'),
    git('config', '--list', '-z'),
    git('rev-parse', '--revs-only', 'HEAD'),
  ]).catch((cause: NodeJS.ErrnoException & { stderr?: Buffer }) => {
    const why = cause.code === 'ENOENT' ? 'git is not installed' : String(cause.stderr).trim().split('\n')[0];
    const message = `${workspace} is in a git repository that cannot be read (${why}). Make "git status" work there.`;
    throw new VacantError('git_failed', message, 'failure', { cause });
  });
  const [gitFolder = '', common = '', top = '', prefix = ''] = places.toString().split('\n');
  // A project that merely sits under another's repository, such as a home folder's, is not governed by it.
  if (prefix !== '' && files.length === 0) return undefined;
  const commonFolder = resolve(workspace, common);
  const pairs = settings.toString().matchAll(/([^\n\0]+)(?:\n([^\0]*))?\0/g);
  const config = new Map(Array.from(pairs, ([, key, value = 'true']) => [key!, value]));
  const userRules =
    config.get('core.excludesfile')?.replace(/^~(?=\/)/, env.HOME ?? '') ??
    join(env.XDG_CONFIG_HOME || join(env.HOME ?? '/', '.config'), 'git/ignore');
  const outerRules = [
    ...rulesIn(resolve(top, userRules), ''),
    ...rulesIn(join(commonFolder, 'info/exclude'), ''),
    ...(prefix === '' ? [] : ['', ...ancestorsOf(prefix.slice(0, -1))]).flatMap((folder) =>
      rulesIn(join(top, folder, '.gitignore'), folder),
    ),
  ];
  return {
    gitFolder,
    commonFolder,
    prefix,
    tracked: withFolders(files),
    outerRules,
    refs,
    config,
    commit: head.toString().trim() || null,
  };
}

function rulesIn(file: string, folder: string): string[] {
  try {
    return rootedRules(readFileSync(file, 'utf8'), folder);
  } catch {
    // Git, too, passes over an ignore file that it cannot read.
    return [];
  }
}

function withFolders(files: Buffer): Set<BytePath> {
  const tracked = new Set<BytePath>();
  for (const file of files.toString('latin1').split('\0')) {
    for (let path = file; path !== '' && !tracked.has(path); path = parentOf(path)) tracked.add(path);
  }
  return tracked;
}

/** `home` is VACANT_HOME, which may lie in the project without being part of it. */
export function scopeOf(
  workspace: string,
  repository: Repository | undefined,
  { home, allowChange }: { home: string; allowChange: readonly string[] },
): Scope {
  const { tracked = new Set<BytePath>(), outerRules = [], prefix = '' } = repository ?? {};
  const homeInside = pathInside(workspace, home);
  return { tracked, outerRules, prefix, allowChange, absent: new Set(homeInside === undefined ? [] : [homeInside]) };
}

export function absolutePath(root: string, path: BytePath): string {
  return join(root, pathText(path));
}
