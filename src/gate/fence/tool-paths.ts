import { existsSync, readlinkSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '../../net/proxy/providers.ts';
import { entriesOf, homeOf, isWithin, outermost, spellings } from './paths.ts';

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];

/** What an installation keeps beside `bin`. Its other files stay hidden: ~/.cargo also holds a registry token. */
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'share', 'pyvenv.cfg'];
/** Beside `bin` in Go, a JDK and Homebrew, each known by one file. */
const BESIDE_BIN_WITH = {
  'go.env': ['go.env', 'VERSION', 'pkg', 'src'],
  release: ['release', 'conf', 'jmods'],
  'bin/brew': ['Cellar', 'opt'],
};

/** Toolchains and downloaded packages, which programs on PATH look for in the home folder. */
export const HOME_TOOLCHAINS = [
  '.cache/ms-playwright',
  '.cache/node/corepack',
  '.cargo/git/checkouts',
  '.cargo/registry',
  '.local/share/mise',
  '.local/share/pnpm/global',
  '.local/share/uv/python',
  '.m2/repository',
  '.rustup',
  '.tool-versions',
  '.volta/tools',
  'go/pkg/mod',
];

const MAX_LINK_HOPS = 16;

/** What must be readable, outside the system folders, for the programs on PATH and for `programs` to run. */
export function toolPaths(env: Environment, programs: readonly string[]): string[] {
  const home = homeOf(env);
  const folders = [...new Set((env.PATH ?? '').split(delimiter).filter(isAbsolute).flatMap(spellings))];
  // The distribution's own folders hold thousands of links, which all stay inside it.
  const links = folders.filter((folder) => !/^(\/usr)?\/s?bin$/.test(folder)).flatMap(linksIn);
  const moved = [env.RUSTUP_HOME, env.GOMODCACHE, env.GEM_HOME, env.CARGO_HOME && join(env.CARGO_HOME, 'registry')];
  const wanted = [
    ...folders.flatMap((folder) => installation(folder, home)),
    ...[...programs, ...links.flatMap(linkTargets), ...programs.flatMap(linkTargets)].flatMap((program) =>
      packageOf(program, home),
    ),
    ...HOME_TOOLCHAINS.map((path) => join(home, path)),
    ...moved.flatMap((path) => path || []),
  ];
  // PATH may name the home folder itself, or /tmp.
  const tooWide = [...spellings(home), '/tmp'];
  return outermost(
    [...new Set(wanted)]
      .flatMap(spellings)
      .filter((path) => !tooWide.some((wide) => isWithin(wide, path)))
      .filter((path) => !SYSTEM_FOLDERS.some((system) => isWithin(path, system))),
  );
}

/** The first file of that name on PATH. */
export function findProgram(name: string, env: Environment): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(isFile);
}

function isFile(path: string): boolean {
  return spellings(path).some((spelling) => statSync(spelling).isFile());
}

function installation(folder: string, home: string): string[] {
  const prefix = dirname(folder);
  const managed = ['versions', 'installs'].some((name) => existsSync(join(prefix, name)));
  if (basename(folder) === 'shims' && managed) return [folder, prefix];
  if (basename(folder) === '.bin' && basename(prefix) === 'node_modules') return [prefix];
  if (!/^s?bin$/.test(basename(folder)) || prefix === '/') return [folder];
  // ~/.local/share holds keyrings and logins.
  if (spellings(home).some((own) => prefix === own || prefix === join(own, '.local'))) {
    return [folder, join(prefix, 'lib')];
  }
  const special = Object.entries(BESIDE_BIN_WITH).flatMap(([sign, names]) => (isFile(join(prefix, sign)) ? names : []));
  return [folder, ...[...BESIDE_BIN, ...special].map((name) => join(prefix, name))];
}

function packageOf(program: string, home: string): string[] {
  const root = /^.*?\/node_modules(?=\/)/.exec(program)?.[0];
  if (root) return [root];
  if (basename(dirname(program)) === 'bin') return installation(dirname(program), home);
  return [program.startsWith('/opt/') && dirname(program) !== '/opt' ? dirname(program) : program];
}

function linksIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : []));
}

/** Each step from a link to its file. A link to a folder is no program, and shows nothing. */
function linkTargets(link: string): string[] {
  if (!isFile(link)) return [];
  const steps = [link];
  try {
    while (steps.length < MAX_LINK_HOPS) steps.push(resolve(dirname(steps.at(-1)!), readlinkSync(steps.at(-1)!)));
  } catch {
    // The last step is not a link.
  }
  return [...steps.slice(1), ...spellings(link).slice(1)];
}
