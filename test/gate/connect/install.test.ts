import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, start, vacantCommand } from '../../support/index.ts';
import { makeProject, snapshot, writeFiles } from '../project.ts';

const SETTINGS = {
  'linked.toml': "# mine\r\nmodel_provider = 'own' # kept\r\n\r\n[features]\r\nplugins = false\r\n",
  '.codex/hooks.json': '{"hooks":{"Stop":[{"hooks":[]}]}}',
  '.claude/settings.json': '\uFEFF{\n\t"env": { "ANTHROPIC_BASE_URL": "mine" } // kept, too\n}\n',
  '.config/opencode/opencode.jsonc': '// mine\n{\n  "theme": "x", /* kept */\n}\n',
  '.gemini/settings.json': '{ "theme": "x" }',
};
const PROXY = ['--proxy', 'http://127.0.0.1:8787'];

function makeUser() {
  const project = makeProject();
  const { base, home } = project;
  writeFiles(home, SETTINGS);
  chmodSync(join(home, 'linked.toml'), 0o600);
  symlinkSync('../linked.toml', join(home, '.codex/config.toml'));
  const env = { VACANT_HOME: join(base, "va cant's"), PATH: '/usr/bin:/bin' };
  const read = (path: string) => readFileSync(join(home, path), 'utf8');
  return { ...project, env, read, vacant: (...args: string[]) => project.vacant(args, env) };
}

test.each(['codex', 'claude', 'opencode', 'pi', 'gemini'])('%s gets its bytes, links and modes back', async (name) => {
  const { vacant, home } = makeUser();
  const before = snapshot(home);
  expect((await vacant('install', name, '--dry-run')).json().changes).not.toEqual([]);
  expect(snapshot(home)).toBe(before);
  await vacant('install', name, ...PROXY);
  expect(snapshot(home)).not.toBe(before);
  expect((await vacant('install', name, ...PROXY)).json().changes).toEqual([]);
  await vacant('uninstall', name);
  expect(snapshot(home)).toBe(before);
});

test.each([
  ['codex', 'linked.toml'],
  ['claude', '.claude/settings.json'],
  ['opencode', '.config/opencode/opencode.jsonc'],
] as const)('a later edit survives the uninstall from %s', async (name, path) => {
  const { vacant, home, read } = makeUser();
  await vacant('install', name, ...PROXY);
  writeFiles(home, { [path]: read(path).replace('kept', 'edited') });
  await vacant('uninstall', name);
  expect(read(path)).toBe(SETTINGS[path].replace('kept', 'edited'));
});

test('one malformed file leaves all untouched', async () => {
  const { vacant, home } = makeUser();
  writeFiles(home, { 'linked.toml': 'model = ' });
  const before = snapshot(home);
  expect(await vacant('install', 'codex')).toMatchObject({ code: 1, stderr: expect.stringContaining('config.toml') });
  expect(snapshot(home)).toBe(before);
});

test('a hook is silent and succeeds once Vacant is gone', async () => {
  const { vacant, read, env } = makeUser();
  await vacant('install', 'gemini');
  rmSync(env.VACANT_HOME, { recursive: true });
  const [{ command }] = JSON.parse(read('.gemini/settings.json')).hooks.BeforeTool[0].hooks;
  expect(await run(['sh', '-c', command], { input: '{}' })).toMatchObject({ code: 0, stdout: '', stderr: '' });
});

test("a turn gets a B' receipt for its own tool events, and is neither replayed nor undone", async () => {
  const { vacant, read, root, options, env } = makeUser();
  await vacant('install', 'gemini');
  const { hooks } = JSON.parse(read('.gemini/settings.json'));
  const fire = (name: string, session_id = 'one') =>
    run(['sh', '-c', hooks[name][0].hooks[0].command], {
      ...options(env),
      input: JSON.stringify({ session_id, cwd: root }),
    });
  await fire('BeforeAgent');
  await Promise.all([fire('BeforeTool'), fire('BeforeTool'), fire('BeforeTool', 'other')]);
  writeFiles(root, { answer: '42' });
  await fire('AfterAgent');
  const shown = (await vacant('show', 'last')).json();
  expect(shown).toMatchObject({
    level: "B'",
    verdict: null,
    requests_seen: null,
    agent_exit_code: null,
    files_changed: 1,
  });
  expect(readFileSync(shown.log, 'utf8')).toContain('"tool_events":2');
  for (const verb of ['replay', 'undo']) expect((await vacant(verb, 'last')).stderr).toContain('only observed');
});

test('the standing proxy records calls that bear the installed token, and refuses others', async () => {
  const { vacant, serve, options, env, read } = makeUser();
  const proxy = start(vacantCommand(['proxy', '--port', '0', '--upstream', (await serve(['ok'])).url]), options(env));
  const { url, records } = JSON.parse((await proxy.waitFor(/\{[^}]*\}/))[0]);
  await vacant('install', 'pi', '--proxy', url);
  const { baseUrl, apiKey } = JSON.parse(read('.pi/agent/models.json')).providers.openai;
  const body = '{"model":"m","messages":[{"role":"user","content":"hi"}]}';
  const call = (key: string) =>
    fetch(`${baseUrl}/chat/completions`, { method: 'POST', headers: { authorization: `Bearer ${key}` }, body });
  expect([(await call('other')).status, (await call(apiKey)).status]).toEqual([401, 200]);
  proxy.child.kill();
  await proxy.finished;
  expect(readFileSync(records, 'utf8')).toContain('"kind":"call"');
});

test.each([
  ['codex', '.codex/hooks.json', 'linked.toml'],
  ['claude', '.claude.json', '.claude/settings.json'],
  ['opencode', '.config/opencode/plugins/vacant.js', '.config/opencode/opencode.jsonc'],
  ['pi', '.pi/agent/extensions/vacant.js', '.pi/agent/models.json'],
  ['gemini', '.gemini/.env', '.gemini/settings.json'],
])('%s is uninstalled after VACANT_HOME was deleted', async (name, ...paths) => {
  const { vacant, home, read, env } = makeUser();
  await vacant('install', name, ...PROXY);
  rmSync(env.VACANT_HOME, { recursive: true });
  expect((await vacant('uninstall', name)).code).toBe(0);
  const left = paths.filter((path) => existsSync(join(home, path))).map(read);
  expect(left.join()).not.toMatch(/vacant|8787/i);
  expect(read('.gemini/settings.json')).toBe(SETTINGS['.gemini/settings.json']);
});

test('an install from another VACANT_HOME is named, and neither doubled nor called absent', async () => {
  const { vacant, base, options, env } = makeUser();
  await vacant('install', 'claude');
  for (const verb of ['install', 'uninstall']) {
    const ran = await run(vacantCommand([verb, 'claude']), options({ ...env, VACANT_HOME: join(base, 'other') }));
    expect(ran).toMatchObject({ code: 2, stderr: expect.stringContaining(env.VACANT_HOME) });
  }
});

test('the printed changes hold no secret', async () => {
  const { vacant, home } = makeUser();
  writeFiles(home, {
    '.claude.json': '{"primaryApiKey":"sk-mine"}',
    '.claude/settings.json': '{"env":{"ANTHROPIC_AUTH_TOKEN":"sk-mine"}}',
    '.gemini/.env': 'GEMINI_API_KEY=sk-mine',
  });
  for (const name of ['claude', 'gemini', 'codex']) {
    const { stdout } = await vacant('install', name, ...PROXY);
    expect(stdout).toContain('8787');
    expect(stdout).not.toMatch(/sk-mine|vacant-[0-9a-f]{48}/);
  }
});
