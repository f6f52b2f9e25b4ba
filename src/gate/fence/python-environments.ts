import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import type { Environment } from '../../net/proxy/providers.ts';
import { entriesOf, homeOf, isWithin, spellings } from './paths.ts';

const PYTHON = /^(?:python|pypy)[\d.]*t?$/;

/** The virtual environments directly in a folder, whatever they are called. */
export function environmentsIn(folder: string): string[] {
  return entriesOf(folder)
    .map(({ name }) => join(folder, name))
    .filter((path) => existsSync(join(path, 'pyvenv.cfg')));
}

/** An environment's interpreter is a link, often into the home folder. A link to anything else must open nothing. */
export function interpreterOf(environment: string): string[] {
  const link = join(environment, 'bin/python');
  return PYTHON.test(basename(spellings(link).at(-1) ?? '')) ? [link] : [];
}

/** The folders of the project that `pip install -e` has put on the import path. */
function editableFolders(project: string, env: Environment): string[] {
  const onPath = (env.PATH ?? '').split(delimiter).filter(isAbsolute).map(dirname);
  const matching = (folder: string, pattern: RegExp): string[] =>
    entriesOf(folder).flatMap(({ name }) => (pattern.test(name) ? join(folder, name) : []));
  return [...new Set([...environmentsIn(project), ...onPath, join(homeOf(env), '.local')])]
    .flatMap((prefix) => matching(join(prefix, 'lib'), PYTHON))
    .flatMap((library) => matching(join(library, 'site-packages'), /\.pth$|^__editable__.*_finder\.py$/))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .flatMap((file) => {
      const text = readFileSync(file, 'utf8');
      if (file.endsWith('.pth')) return text.split(/\r?\n/);
      // Setuptools' finder maps each package's name to the package's own folder.
      const mapping = /^MAPPING\b.*/m.exec(text)?.[0] ?? '';
      return Array.from(mapping.matchAll(/: '([^']+)'/g), ([, path]) => dirname(path!));
    })
    .filter((path) => isWithin(path, project));
}

/** For a copy away from the project's path. Python would import the original, and the check would judge that. */
export function importPathIn(copy: string, project: string, env: Environment): string | undefined {
  const folders = [...(env.PYTHONPATH?.split(delimiter) ?? []), ...editableFolders(project, env)];
  const moved = folders.map((path) => (isWithin(path, project) ? join(copy, relative(project, path)) : path));
  return moved.join(delimiter) || undefined;
}
