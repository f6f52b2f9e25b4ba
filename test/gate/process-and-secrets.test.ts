import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startScriptedModel } from '../../src/net/scripted-model/scripted-model.ts';
import { bareEnvironment, requireTool, run, start, temporaryFolder, users, vacantCommand } from '../support/index.ts';

const KEY = 'sk-SECRET-0123456789abcdefghijklmnop';
const CALL = `curl -sS -H "x-api-key: $OPENAI_API_KEY" -d '{}' "$OPENAI_BASE_URL/chat/completions"`;

/** A home folder that is full of secrets, with a project whose check wants `done.txt`. */
async function household(user, script) {
  for (const tool of ['bwrap', 'curl']) requireTool(tool);
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  const home = temporaryFolder();
  const project = join(home, 'project');
  const files = {
    'project/README': 'A project\n',
    'project/.env': 'TOKEN=SECRET-dotenv',
    '.aws/credentials': 'SECRET-aws',
    '.config/gh/hosts.yml': 'SECRET-forge',
    '.ssh/id_ed25519': 'SECRET-ssh',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  user.own(home);
  const secrets = { OPENAI_API_KEY: KEY, AWS_SECRET_ACCESS_KEY: 'SECRET-cloud', GITHUB_TOKEN: 'SECRET-token' };
  const options = { cwd: project, env: { ...bareEnvironment(home), ...secrets, OPENAI_BASE_URL: `${model.url}/v1` } };
  const gate = (agent, flags = [], check = 'test -f done.txt') => [
    user.command(vacantCommand(['run', '--check', check, ...flags, '--', 'sh', '-c', agent])),
    options,
  ];
  return { model, home, project, gate };
}

function everythingIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  return paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, 'latin1'));
}

describe.each(users)('vacant run as $name', (user) => {
  test.each([[[]], [['--no-fence']]])('%j: a detached grandchild neither holds the run nor writes', async (flags) => {
    const { project, gate } = await household(user, ['ok']);
    // It would write while the check runs, which waits for that moment.
    const grandchild = `setsid sh -c ': > done.txt; while kill -0 $1; do sleep 0.01; done; sleep 1; : > late.txt' sh $$ &`;
    const agent = `${CALL}; ${grandchild} until [ -e done.txt ]; do sleep 0.01; done`;
    const done = await run(...gate(agent, flags, 'test -f done.txt && sleep 1.2'));
    expect(done.json(), done.stderr).toMatchObject({ verdict: 'delivered', requests_seen: 1 });
    expect(readdirSync(project)).toEqual(['.env', 'README', 'done.txt']);
  });

  test.each([
    ['SIGKILL', []],
    ['SIGKILL', ['--no-fence']],
    ['SIGINT', []],
  ])('%s %j leaves no agent, and the project as it was', async (signal, flags) => {
    const { project, gate } = await household(user, ['ok']);
    // A name of its own, by which this test can tell whether its agent still runs.
    const name = `agent-${process.pid}-${Date.now()}`;
    const agent = `: > done.txt; setsid sh -c 'echo going; sleep 60; :' ${name} & wait`;
    const alive = async () => (await run([requireTool('pgrep'), '-f', `^sh -c echo going.*${name}`])).code === 0;
    const vacant = start(...gate(agent, flags));
    await vacant.waitFor(/going/);
    expect(await alive()).toBe(true);
    vacant.child.kill(signal);
    await vacant.finished;
    await vi.waitFor(async () => expect(await alive()).toBe(false), 30_000);
    expect(readdirSync(project)).toEqual(['.env', 'README']);
  });

  test('neither the agent nor the check finds a secret, and none is stored', async () => {
    const echo = ({ headers }) => ({ status: 401, text: `Bad ${headers.authorization} for ${headers.host}` });
    const { model, home, gate } = await household(user, (request) => (request.index === 0 ? echo(request) : 'ok'));
    const look = `env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; find "$HOME" -type f -print -exec cat {} +`;
    const done = await run(...gate(`${CALL} -i; ${CALL} -i; ${look}; : > done.txt`, [], `${look}; test -f done.txt`));
    expect(done.json(), done.stderr).toMatchObject({ verdict: 'delivered', level: 'B', requests_seen: 2 });
    expect(done.stderr).toMatch(/Bad Bearer \*+ for \*+[\s\S]*OPENAI_API_KEY=vacant-[\s\S]*A project/);
    expect(done.stderr).not.toMatch(/SECRET|key\.json/);
    expect(done.stderr).not.toContain(new URL(model.url).host);
    expect(model.requests[1].headers.authorization).toBe(`Bearer ${KEY}`);
    const stored = everythingIn(join(home, '.vacant/runs')).join('');
    expect(stored).toContain('A project');
    expect(stored).not.toContain('SECRET');
  });
});
