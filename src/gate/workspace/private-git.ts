import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Mount } from '../fence/fence.ts';
import type { Repository } from './repository.ts';

/** Remotes, helpers, headers and hooks can all hold credentials, so only these settings are passed on. */
const PASSED_SETTINGS = [
  'user.name',
  'user.email',
  'core.autocrlf',
  'core.eol',
  'core.filemode',
  'core.ignorecase',
  'core.precomposeunicode',
  'core.symlinks',
  'extensions.objectformat',
];

const DEFAULT_SETTINGS = {
  'core.repositoryformatversion': '1',
  // The copy's files keep their size and time but not their inodes, and git need not read them all again.
  'core.checkstat': 'minimal',
  'core.trustctime': 'false',
  'gc.auto': '0',
  'user.name': 'Agent',
  'user.email': 'agent@vacant.invalid',
};

const BORROWED_OBJECTS = 'project-objects';

/** Gives a copy a repository of its own, with the project's branches and index, that borrows the project's objects. */
export function writePrivateGit(copy: string, repository: Repository, relocates: boolean): void {
  const { gitFolder, commonFolder, config, refs, outerRules } = repository;
  const git = join(copy, '.git');
  for (const folder of ['objects/info', 'refs/heads', 'info', BORROWED_OBJECTS]) {
    mkdirSync(join(git, folder), { recursive: true });
  }
  const passed = PASSED_SETTINGS.flatMap((key) => (config.has(key) ? [[key, config.get(key)!] as const] : []));
  const settings = [...Object.entries(DEFAULT_SETTINGS), ...passed].map(([key, value]) => {
    const [section, name] = key.split('.');
    return `[${section}]\n\t${name} = ${JSON.stringify(value)}\n`;
  });
  writeFileSync(join(git, 'config'), settings.join(''));
  writeFileSync(join(git, 'packed-refs'), refs);
  writeFileSync(join(git, 'info/exclude'), outerRules.map((rule) => `${rule}\n`).join(''));
  const objects = relocates ? `../${BORROWED_OBJECTS}` : join(commonFolder, 'objects');
  writeFileSync(join(git, 'objects/info/alternates'), `${objects}\n`);
  for (const name of readdirSync(gitFolder).filter((name) => /^(?:HEAD|index|sharedindex\.\w+)$/.test(name))) {
    copyFileSync(join(gitFolder, name), join(git, name));
    // Git tells by the index's own time which of its entries may hide an edit.
    const { atime, mtime } = statSync(join(gitFolder, name));
    utimesSync(join(git, name), atime, mtime);
  }
  if (existsSync(join(commonFolder, 'shallow'))) copyFileSync(join(commonFolder, 'shallow'), join(git, 'shallow'));
}

export function objectsMount(workspace: string, { commonFolder }: Repository, relocates: boolean): Mount {
  const source = join(commonFolder, 'objects');
  return { source, at: relocates ? join(workspace, '.git', BORROWED_OBJECTS) : source, access: 'read' };
}
