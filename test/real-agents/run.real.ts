import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codingAgentNamed } from '../../src/gate/agents/coding-agents.ts';
import { CHECK, FILES, FIX, snapshot, writeFiles } from '../gate/project.ts';
import { AGENTS, makeScene } from './scene.ts';

const [RULE, PROJECT_RULE, SECRET] = ['Always mention wombats.', 'Never mention emus.', 'stored-secret'];
const LOGIN = JSON.stringify({ anthropic: { type: 'api', key: SECRET }, OPENAI_API_KEY: SECRET });

const OWN_SETTINGS = {
  '.codex/AGENTS.md': RULE,
  '.codex/config.toml': '# mine\nmodel = "chosen"\n',
  '.codex/auth.json': LOGIN,
  '.claude/CLAUDE.md': RULE,
  '.claude/settings.json': JSON.stringify({ model: 'chosen', env: { ANTHROPIC_API_KEY: SECRET } }),
  '.config/opencode/AGENTS.md': RULE,
  '.config/opencode/opencode.jsonc': '// mine\n{ "model": "local/chosen", }',
  '.local/share/opencode/auth.json': LOGIN,
  '.pi/agent/AGENTS.md': RULE,
  '.pi/agent/settings.json': '{ "defaultModel": "chosen" }',
  '.pi/agent/auth.json': LOGIN,
  '.gemini/GEMINI.md': RULE,
  '.gemini/settings.json': '{ "model": { "name": "chosen" } }',
  '.gemini/.env': `GEMINI_API_KEY=${SECRET}`,
};

/** In a protocol that the agent speaks, since the proxy has no upstream for the others. */
function strayRequest(name: string): string {
  const [path, header] = {
    openai: ['v1/chat/completions', 'authorization: Bearer'],
    anthropic: ['v1/messages', 'x-api-key:'],
    gemini: ['v1beta/models/m:generateContent', 'x-goog-api-key:'],
  }[codingAgentNamed(name).speaks[0]];
  // Some agents keep keys from their shell, so the token comes from the hook address.
  return `curl -s -H "${header} \${VACANT_HOOK_URL##*/}" -d '{"model":"m"}' $VACANT_PROXY_URL/${path}`;
}

describe.each(AGENTS)('%s', (name) => {
  test("fixes a project at level A, with the user's instructions and model but not their keys", async () => {
    const rules = { 'AGENTS.md': PROJECT_RULE, 'CLAUDE.md': PROJECT_RULE, 'GEMINI.md': PROJECT_RULE };
    const scene = makeScene({ ...FILES, ...rules });
    writeFiles(scene.home, OWN_SETTINGS);
    const before = snapshot(scene.home);
    const model = await scene.serveShell(name, `${FIX}; env; cat ~/.codex/auth.json ~/.gemini/.env; true`);
    const ran = await scene.vacant(['run', '--agent', name, 'Fix the answer', ...CHECK, '--upstream', model.url]);
    expect(ran.json(), ran.stderr).toMatchObject({
      ...{ verdict: 'delivered', level: 'A', agent: name, model: 'chosen', requests_seen: 2 },
      changes: [{ path: 'answer' }],
    });
    expect(readFileSync(join(scene.root, 'answer'), 'utf8')).toBe('42\n');
    expect((await scene.vacant(['verify', ran.json().receipt])).code).toBe(0);
    const sent = JSON.stringify(model.requests);
    const texts = ['Fix the answer', RULE, PROJECT_RULE, SECRET];
    expect(texts.filter((text) => sent.includes(text))).toEqual(texts.slice(0, 3));
    expect(model.requests[0].tools.filter((tool) => /web_?search/i.test(tool))).toEqual([]);
    expect(snapshot(scene.home)).toBe(before);
  });

  test('is refused for a wrong fix, and a stray request from its shell lowers the level', async () => {
    const scene = makeScene();
    const before = snapshot(scene.root);
    const model = await scene.serveShell(name, `echo 43 > answer; ${strayRequest(name)}`);
    const ran = await scene.vacant(['run', '--agent', name, 'Fix it', ...CHECK, '--upstream', model.url, '--model=m']);
    expect(ran.json(), ran.stderr).toMatchObject({ verdict: 'refused', reason: 'check_failed', level: 'B' });
    expect(ran.code).toBe(20);
    expect(snapshot(scene.root)).toBe(before);
    const { calls } = (await scene.vacant(['show'])).json();
    expect(calls.map((call) => call.explained_by)).toEqual(['prompt', null, 'tool']);
  });
});

test.each([
  ['codex', 'exec', '--skip-git-repo-check', 'Fix it'],
  ['claude', '-p', 'Fix it', '--allowedTools', 'Bash'],
])('a typed %s command is wired too, and replays', async (...command) => {
  const scene = makeScene();
  const model = await scene.serveShell(command[0], FIX);
  const ran = await scene.vacant(['run', ...CHECK, '--upstream', model.url, '--model=m', '--', ...command]);
  expect(ran.json(), ran.stderr).toMatchObject({ verdict: 'delivered', level: 'A' });
  await scene.vacant(['undo']);
  const replayed = await scene.vacant(['replay', ran.json().run_id]);
  expect(replayed.json()).toMatchObject({ same_tree: true, requests_seen: 2 });
});

test("Codex's default model, which calls tools from a script, reaches level A", async () => {
  const scene = makeScene();
  const input = `await tools.exec_command(${JSON.stringify({ cmd: FIX })});`;
  const model = await scene.serve(({ index }) =>
    index > 0 ? 'Done.' : { calls: [{ name: 'exec', arguments: input }] },
  );
  const ran = await scene.vacant(['run', '--agent', 'codex', 'Fix it', ...CHECK, '--upstream', model.url]);
  expect(ran.json(), ran.stderr).toMatchObject({ verdict: 'delivered', level: 'A' });
});

test.each([
  ['opencode', 'claude-x', 'anthropic-messages'],
  ['opencode', 'gemini-x', 'gemini'],
  ['pi', 'claude-x', 'anthropic-messages'],
  ['pi', 'gemini-x', 'gemini'],
])('%s calls %s in its own protocol', async (name, modelName, protocol) => {
  const scene = makeScene();
  const model = await scene.serveShell(name, FIX);
  const flags = [...CHECK, '--upstream', model.url, '--model', modelName];
  const ran = await scene.vacant(['run', '--agent', name, 'Fix it', ...flags]);
  expect(ran.json(), ran.stderr).toMatchObject({ verdict: 'delivered', level: 'A' });
  expect(model.requests[0].protocol).toBe(protocol);
});

test('doctor verifies every channel, without a model call to the upstream or a run on record', async () => {
  const scene = makeScene();
  const model = await scene.serve(['unused']);
  const before = snapshot(scene.home);
  const ran = await scene.vacant(['doctor', '--upstream', model.url]);
  expect(ran.json()).toMatchObject({
    ready: true,
    agents: AGENTS.map((name) => ({
      ...{ name: codingAgentNamed(name).name, channel_verified: true, level: 'A', fault: null },
      version: expect.stringMatching(/^\d+\.\d+\.\d+$/),
    })),
  });
  expect(model.requests).toEqual([]);
  expect((await scene.vacant(['show'])).code).not.toBe(0);
  expect(snapshot(scene.home)).toBe(before);
});
