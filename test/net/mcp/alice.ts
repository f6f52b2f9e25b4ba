import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createIdentity } from '../../../src/store/create-identity.ts';
import { start, temporaryFolder, vacantCommand } from '../../support/index.ts';

export const PROMPT = 'Answer in one line.';
export const TOKEN = 'a-token-of-enough-length';
export const STDIO = ['serve', '--mcp', '--stdio', '--name', 'alice'];

/** A home that holds alice. */
export async function makeAlice(spec = {}) {
  const home = join(temporaryFolder(), 'home');
  const { id, files } = await createIdentity(home, 'alice', { prompt: PROMPT, ...spec });
  const answers = () =>
    readFileSync(files.log, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ type }) => type === 'call.answered');
  return { id, home, log: files.log, env: { VACANT_HOME: home }, answers };
}

/** Resolves to the address of `/mcp`. The server ends with the test. */
export async function serve(env, flags = [], name = 'alice') {
  const server = start(vacantCommand(['serve', '--name', name, '--port', '0', ...flags]), { env });
  onTestFinished(() => void server.child.kill());
  return new URL('/mcp', (await server.waitFor(/ready on (\S+)\n/))[1]);
}
