/** What a project's tests need from outside its folder. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../net/proxy/providers.ts';
import { parseManifest } from '../check/detect-check.ts';
import { readSmallFile } from '../tree/read-item.ts';
import { isSecretName, mayHoldKeys } from '../workspace/secret-names.ts';
import { entriesOf, homeOf, isWithin, spellings } from './paths.ts';
import { environmentsIn, interpreterOf } from './python-environments.ts';
import { toolPaths } from './tool-paths.ts';

/** What runners look for in the folders above a package. */
const INHERITED =
  /^(?:node_modules|package\.json|pnpm-workspace\.yaml|[jt]sconfig.*\.json|\.babelrc|(?:babel|jest|vite|vitest)\..*\.?(?:[cm]?[jt]s|json)|pyproject\.toml|pytest\.ini|conftest\.py)$/;

const manifestOf = (folder: string) => parseManifest(readSmallFile(join(folder, 'package.json')));

export function surroundingsOf(project: string, env: Environment): { read: string[]; hidden: string[] } {
  const above = foldersAbove(project, env);
  const inherited = above.flatMap((folder) =>
    entriesOf(folder).flatMap((entry) =>
      INHERITED.test(entry.name) && !entry.isSymbolicLink() ? join(folder, entry.name) : [],
    ),
  );
  const shared = above.flatMap(environmentsIn);
  const interpreters = [...environmentsIn(project), ...shared].flatMap(interpreterOf);
  const siblings = siblingsOf(project, above);
  const pythons = interpreters.length === 0 ? [] : toolPaths({ HOME: env.HOME }, interpreters);
  return {
    read: [...inherited, ...shared, ...siblings, ...pythons].filter((path) => !isWithin(path, project)),
    hidden: siblings.flatMap(secretsIn),
  };
}

/** From the project's parent up to the root of its monorepo, if it is in one. A home folder is none. */
function foldersAbove(project: string, env: Environment): string[] {
  const closed = [...spellings(homeOf(env)), '/tmp'];
  const isRoot = (folder: string): boolean =>
    ['.git', 'pnpm-workspace.yaml'].some((name) => existsSync(join(folder, name))) ||
    manifestOf(folder).workspaces !== undefined;
  const above: string[] = [];
  for (let folder = project; !isRoot(folder); above.push(folder)) {
    folder = dirname(folder);
    if (closed.some((path) => isWithin(path, folder))) return [];
  }
  return above;
}

/** The monorepo's other packages that the project depends on, directly or not. */
function siblingsOf(project: string, above: readonly string[]): string[] {
  const root = above.at(-1);
  if (root === undefined) return [];
  const packages = new Set([project, ...above]);
  const isSibling = (path: string): boolean =>
    isWithin(path, root) && !isWithin(path, project) && !path.slice(root.length).includes('/node_modules/');
  for (const folder of packages) {
    const { dependencies, devDependencies, peerDependencies } = manifestOf(folder);
    for (const name of Object.keys({ ...dependencies, ...devDependencies, ...peerDependencies })) {
      const links = [folder, ...above].map((place) => join(place, 'node_modules', name));
      const real = spellings(links.find(existsSync) ?? links[0]!).at(-1);
      if (real !== undefined && isSibling(real) && existsSync(join(real, 'package.json'))) packages.add(real);
    }
  }
  return [...packages].slice(1 + above.length);
}

function secretsIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const { name } = entry;
    if (entry.isSymbolicLink() || name === 'node_modules') return [];
    if (name === '.git' || isSecretName(name) || mayHoldKeys(name)) return join(folder, name);
    return entry.isDirectory() ? secretsIn(join(folder, name)) : [];
  });
}
