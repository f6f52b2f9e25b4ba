import { lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import type { FenceOptions, Mount } from './fence.ts';
import { homeOf, isWithin, outermost, spellings } from './paths.ts';
import { SYSTEM_FOLDERS } from './tool-paths.ts';

/** Named one by one: /etc also holds password hashes, host keys and registry tokens, and root owns them. */
const ETC =
  /^(alternatives|ld\.so\..+|passwd|group|nsswitch\.conf|hosts|host\.conf|localtime|timezone|os-release|debian_version|protocols|services|mime\.types|terminfo|fonts|locale\.alias|shells|python[\d.]*|perl|php|R|java-.+|\.java|crypto-policies)$/;
const ETC_DEEPER = [
  'ssl/certs',
  'ssl/cert.pem',
  'ssl/openssl.cnf',
  'ca-certificates/extracted',
  'pki/ca-trust',
  'pki/tls/certs',
  'pki/tls/cert.pem',
  'maven/m2.conf',
  'maven/logging',
];

interface Layer {
  at: string;
  /** The host folder that shows there. */
  source?: string;
  args: string[];
}

const readOnly = (path: string): Layer => ({ at: path, source: path, args: ['--ro-bind-try', path, path] });
const empty = (path: string): Layer => ({ at: path, args: ['--tmpfs', path] });

/** Bubblewrap's arguments for a root with nothing but the system, `tools`, the readable paths and `mounts`. */
export function bubblewrapRoot(options: FenceOptions, tools: readonly string[], mounts: readonly Mount[]): string[] {
  const home = homeOf(options.env);
  // A mount replaces what was at its place: the project's own tools must come from the copy.
  const unreplaced = (path: string): boolean => !mounts.some(({ at }) => isWithin(path, at));
  const read = (options.read ?? []).flatMap(spellings);
  const layers = [
    ...systemLayers(),
    ...['/tmp', '/var/tmp', home].filter((path) => path !== '/' && isAbsolute(path)).map(empty),
    ...outermost([...tools, ...read].filter(unreplaced)).map(readOnly),
    ...mounts.map(mountLayer),
  ];
  const masks = options.hidden.flatMap(spellings).flatMap((hidden) => masksOf(hidden, layers));
  // Outer before inner. Of two at one place, the later wins.
  return [...layers, ...masks].sort((a, b) => a.at.length - b.at.length).flatMap(({ args }) => args);
}

function systemLayers(): Layer[] {
  const system = SYSTEM_FOLDERS.flatMap((path) => {
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (found?.isSymbolicLink()) return { at: path, args: ['--symlink', readlinkSync(path), path] };
    return found ? readOnly(path) : [];
  });
  const etc = [...readdirSync('/etc').filter((name) => ETC.test(name)), ...ETC_DEEPER];
  return [
    ...system,
    ...etc.map((name) => readOnly(`/etc/${name}`)),
    // Runtimes size their thread pools by it.
    readOnly('/sys/devices/system/cpu'),
    { at: '/proc', args: ['--proc', '/proc'] },
    { at: '/dev', args: ['--dev', '/dev'] },
  ];
}

function mountLayer({ source, at, access, keep }: Mount): Layer {
  const overlay = keep ? ['--overlay', keep.upper, keep.work, at] : ['--tmp-overlay', at];
  const args = {
    read: ['--ro-bind', source, at],
    write: ['--bind', source, at],
    throwaway: ['--overlay-src', source, ...overlay],
  }[access];
  return { at, source, args };
}

/** Covers `hidden` at each place where a layer would show it. */
function masksOf(hidden: string, layers: readonly Layer[]): Layer[] {
  return layers.flatMap((layer) => {
    const source = layer.source && spellings(layer.source).at(-1);
    if (!source || !isWithin(hidden, source)) return [];
    const at = join(layer.at, relative(source, hidden));
    const covered = layers.some((other) => other.at.length > layer.at.length && isWithin(at, other.at));
    if (covered) return [];
    return statSync(hidden).isDirectory() ? empty(at) : { at, args: ['--ro-bind', '/dev/null', at] };
  });
}
