import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { vacantCommand } from '../support/index.ts';
import { CHECK, callModel, FIX, makeProject, writeFiles } from './project.ts';
import { openTerminal } from './terminal.ts';

/** A shell script stands in for Codex. PATH leaves out Node's folder, where a real agent may lie. */
async function withStandIn(script: string | undefined) {
  const project = makeProject();
  const program = join(project.base, 'bin/codex');
  mkdirSync(dirname(program));
  symlinkSync('/bin/rm', join(project.base, 'bin/rm'));
  if (script !== undefined) {
    writeFiles(project.base, { 'bin/codex': `#!/bin/sh\n${script}\n` });
    chmodSync(program, 0o755);
  }
  const env = { PATH: script === undefined ? dirname(program) : `${dirname(program)}:/usr/bin:/bin` };
  const { url } = await project.serve(['ok']);
  return {
    ...project,
    program,
    url,
    vacant: (args: string[], more = {}) => project.vacant(args, { ...env, ...more }),
    on: (...args: string[]) => openTerminal(vacantCommand(['on', '--upstream', url, ...args]), project.options(env)),
    answer: () => readFileSync(join(project.root, 'answer'), 'utf8'),
  };
}

test('with no terminal or no agent, it says what to do and exits 2', async () => {
  const { vacant, on } = await withStandIn(undefined);
  expect(await vacant(['on'])).toMatchObject({ code: 2, stderr: expect.stringContaining('vacant run --agent') });
  await on().see(/Install one of codex[\s\S]*exit=2/);
  await on('Claude Code').see(/npm install -g @anthropic-ai\/claude-code[\s\S]*exit=2/);
  expect(await vacant(['run', '--agent', 'x', 'go'])).toMatchObject({ code: 2, stderr: expect.stringContaining('pi') });
});

test('talk alone is recorded without a verdict or a review, and verifies that build of the agent', async () => {
  const { vacant, on, home, program } = await withStandIn(callModel());
  await on('codex', ...CHECK).see(/Recorded\. Nothing was changed[\s\S]*exit=0/);
  const shown = (await vacant(['show'])).json();
  expect(shown).toMatchObject({ verdict: null, channel: 'on', requests_seen: 1 });
  expect((await vacant(['verify', shown.receipt])).code).toBe(0);
  expect((await vacant(['reputation', 'codex'])).code).not.toBe(0);
  expect((await vacant(['replay', shown.run_id])).stderr).toContain('was interactive');
  expect(existsSync(join(home, '.codex'))).toBe(false);
  await on().see(/Codex +channel verified/);
  utimesSync(program, 1, 1);
  await on().see(/Codex +channel not measured/);
});

test("unchecked work is applied only on the user's word, and can be undone", async () => {
  const { vacant, on, answer } = await withStandIn(`${callModel()}; ${FIX}`);
  for (const [key, expected] of [
    ['C-c', '41\n'],
    ['k', '41\n'],
    ['a', '42\n'],
  ]) {
    const terminal = on('codex');
    await terminal.see(/\+42[\s\S]*\[a\]pply/);
    if (key === 'C-c') terminal.press(key);
    else terminal.answer(key);
    await terminal.see(/Recorded[\s\S]*exit=0/);
    expect(answer()).toBe(expected);
  }
  expect((await vacant(['undo'])).code).toBe(0);
  expect(answer()).toBe('41\n');
});

test('going back in keeps the work, and follows no link that the agent left among its settings', async () => {
  const first = `${callModel()}; echo 43 > answer; echo new > added; ln -sf "$PWD/answer" "$CODEX_HOME/config.toml"`;
  const { on, answer, root } = await withStandIn(`if [ "$2" = resume ]; then ${FIX}; else ${first}; fi`);
  const terminal = on('codex', ...CHECK);
  await terminal.see(/Refused\.[\s\S]*\[b\]ack in/);
  terminal.answer('b');
  await terminal.see(/Delivered[\s\S]*exit=0/);
  expect([answer(), readFileSync(join(root, 'added'), 'utf8')]).toEqual(['42\n', 'new\n']);
});

test('refused work cannot be applied, only kept', async () => {
  const { on, answer } = await withStandIn(`${callModel()}; echo 43 > answer`);
  const terminal = on('codex', ...CHECK);
  await terminal.see('as a patch?');
  terminal.answer('a');
  await terminal.see(/patch\? a\s+Go/);
  terminal.answer('k');
  await terminal.see(/change\.patch[\s\S]*exit=20/);
  expect(answer()).toBe('41\n');
});

test('doctor names a subscription login, and an agent whose calls it does not see', async () => {
  const { vacant, home } = await withStandIn('echo "not today"');
  writeFiles(home, { '.codex/auth.json': '{"tokens":{"access_token":"dummy"}}' });
  const ran = await vacant(['doctor', 'codex']);
  expect(ran.code).toBe(1);
  expect(ran.json()).toMatchObject({ fence: { holds: true }, upstreams: [], agents: [{ channel_verified: false }] });
  expect(ran.json().agents[0].fault).toContain('not today');
  expect(ran.json().agents[0].upstream_fault).toMatch(/subscription login \(ChatGPT\).*OPENAI_API_KEY/);
});

test('doctor tells an upstream that answers from one that does not, and reports a missing fence', async () => {
  const { vacant, url, serve } = await withStandIn(undefined);
  const closed = await serve([]);
  await closed.close();
  const { upstreams, fence } = (
    await vacant(['doctor'], { OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: closed.url })
  ).json();
  expect(upstreams).toMatchObject([
    { status: 200, fault: null },
    { status: null, fault: expect.any(String) },
  ]);
  expect(fence).toMatchObject({ holds: false, fault: expect.stringContaining('bubblewrap') });
});

test('malformed settings are named by file and line, and not quoted', async () => {
  const { vacant, home, url } = await withStandIn(FIX);
  writeFiles(home, { '.codex/config.toml': 'model = "m"\nkey = secret\n' });
  const ran = await vacant(['run', '--agent', 'codex', 'go', ...CHECK, '--upstream', url]);
  expect(ran.json().message).toContain('config.toml is malformed (line 2)');
  expect(ran.stdout + ran.stderr).not.toContain('secret');
});
