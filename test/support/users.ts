import { execFileSync } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TestRunner } from 'vitest';
import { checkout } from './paths.ts';
import { requireTool } from './requirements.ts';
import { shellWords } from './run.ts';

export interface User {
  name: string;
  /** Wraps a command so that it runs as this user, with the same process id. */
  command(command: string[]): string[];
  /** Makes these folders, with all in them, this user's. Call it once they are filled. */
  own(...folders: string[]): void;
}

const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;

const root: User = {
  name: 'root',
  command: (command) => (isRoot ? command : TestRunner.getCurrentTest()!.context.skip('the tests do not run as root')),
  own() {},
};

/** The outermost folder above `path` that others may not enter, such as /root. */
function closedAbove(path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  return closedAbove(parent) ?? (statSync(parent).mode & 0o001 ? undefined : parent);
}

/** A prefix that opens the way to the checkout and to Node, in a mount namespace of the command's own. */
function openTheWay(): string[] {
  const needed = [checkout, join(checkout, 'node_modules'), join(process.execPath, '../..')].map((path) =>
    realpathSync(path),
  );
  const shut = needed.filter(closedAbove);
  if (shut.length === 0) return [];
  const mount = requireTool('mount');
  const script = [
    ...shut.map((path, index) => `exec ${index + 3}<${shellWords([path])}`),
    ...new Set(shut.map((path) => shellWords([mount, '-t', 'tmpfs', '-o', 'mode=755', 'open', closedAbove(path)]))),
    ...shut.map((path, index) => shellWords([mount, '-cm', '--bind', `/proc/self/fd/${index + 3}`, path])),
    'exec "$@"',
  ];
  return [requireTool('unshare'), '--mount', '/bin/sh', '-ec', script.join('\n'), 'sh'];
}

const ordinary: User = {
  name: 'an ordinary user',
  command(command) {
    if (!isRoot) return command;
    const identity = [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'];
    return [...openTheWay(), requireTool('setpriv'), ...identity, ...command];
  },
  own(...folders) {
    if (isRoot) execFileSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, ...folders]);
  },
};

/** For `describe.each(users)('as $name', (user) => …)`. Give the command a HOME that the user owns. */
export const users = [root, ordinary];

/** An `env` for `run` that drops this process's variables, so that none is taken for an upstream, a key or a proxy. */
export function bareEnvironment(home: string): Record<string, string | undefined> {
  return {
    ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
    HOME: home,
    VACANT_HOME: join(home, '.vacant'),
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  };
}
