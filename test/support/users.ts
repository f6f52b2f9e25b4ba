import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { TestRunner } from 'vitest';
import { requireTool } from './requirements.ts';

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

const ordinary: User = {
  name: 'an ordinary user',
  command: (command) =>
    isRoot ? [requireTool('setpriv'), `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups', ...command] : command,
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
