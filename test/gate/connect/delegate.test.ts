import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { launchOnReceipt } from '../../../src/gate/delegate/controller.ts';
import { vacantCommand } from '../../support/index.ts';
import { makeProject } from '../project.ts';

const check = 'grep -qx 42 answer.txt';
const ASK = ['delegate', 'Six times seven?', '--check', check];
const on = (url: string, provider = 'openai') => ['--substrate', `${provider}:m`, '--upstream', url];

test.each(['openai', 'anthropic'])('the controller retries on %s, then launches with no shell', async (provider) => {
  const { vacant, serve, root } = makeProject();
  const { url } = await serve(['41', '```text\n42\n```']);
  const done = await vacant([...ASK, ...on(url, provider), '--then', 'touch', '--', '$HOME; x']);
  expect(done.json()).toMatchObject({ answer: '42\n', attempts: 2, level: 'A', channel: 'controller', launched: true });
  expect(existsSync(join(root, '$HOME; x'))).toBe(true);
});

test('nothing is launched after a failed check, a changed answer or an altered receipt', async () => {
  const { vacant, serve, root, options } = makeProject();
  const { url } = await serve(['41', '42']);
  const refused = await vacant([...ASK, ...on(url), '--attempts', '1', '--then', 'touch', 'launched']);
  expect([refused.code, refused.json().answer]).toEqual([20, null]);
  const done = (await vacant([...ASK, ...on(url)])).json();
  const { env } = options();
  const launch = () =>
    launchOnReceipt(done, { command: ['touch', 'launched'], home: env.VACANT_HOME!, env, stdio: 'ignore' });
  writeFileSync(done.answer_file, '43');
  await expect(launch()).rejects.toThrow(/not the delivered tree/);
  writeFileSync(done.answer_file, '42');
  const receipt = readFileSync(done.receipt, 'utf8');
  const payload = btoa(atob(JSON.parse(receipt).payload).replace('"model":"m"', '"model":"n"'));
  writeFileSync(done.receipt, JSON.stringify({ ...JSON.parse(receipt), payload }));
  await expect(launch()).rejects.toThrow(/does not verify/);
  expect(existsSync(join(root, 'launched'))).toBe(false);
  writeFileSync(done.receipt, receipt);
  expect(await launch()).toBe(0);
});

test('a stock MCP client gets a checked answer, from the vacant that has not failed', async () => {
  const { vacant, serve, options } = makeProject();
  const { url } = await serve(({ model }) => (model === 'good' ? '42' : '41'));
  for (const name of ['bad', 'good']) await vacant(['init', name, '--substrate', `openai:${name}`]);
  const [command, ...args] = vacantCommand(['serve', '--mcp', '--stdio', '--name', 'bad']);
  const env = options({ OPENAI_BASE_URL: `${url}/v1` }).env as Record<string, string>;
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  async function ask(more = {}) {
    const { content } = await client.callTool({
      name: 'delegate',
      arguments: { task: 'Six times seven?', check, ...more },
    });
    return (content as { text: string }[])[0].text;
  }
  expect(JSON.parse(await ask({ to: 'bad', attempts: 1 }))).toMatchObject({ verdict: 'refused', answer: null });
  expect(await ask({ files: { '../out': '' } })).toMatch(/inside the task's folder/);
  const done = JSON.parse(await ask());
  expect(done).toMatchObject({ answer: '42', agent: 'good' });
  const verified = (await vacant(['verify', done.receipt])).json();
  expect(verified).toMatchObject({ ok: true, channel: 'mcp', enforcement: 'voluntary' });
});

test('gain recovers that of a model which is wrong half the time', { timeout: 180_000 }, async () => {
  const { vacant, serve, root } = makeProject();
  // The eight tasks meet each sequence of three right or wrong answers once, so the gain is 1/2 - 1/8.
  const tries = Array(8).fill(0);
  const { url } = await serve(({ prompts }) => {
    const task = Number.parseInt(prompts[0], 10);
    return (task >> tries[task]++) & 1 ? '42' : '41';
  });
  const lines = tries.map((_, task) => JSON.stringify({ task: `${task}`, check, held_out: check }));
  writeFileSync(join(root, 'tasks.jsonl'), `\uFEFF${lines.join('\r\n\r\n')}`);
  const { one_shot, gated, gain } = (await vacant(['gain', 'tasks.jsonl', ...on(url)])).json();
  expect([one_shot.pass_rate.mean, gated.refusals.mean, gated.wrong_deliveries.mean]).toEqual([0.5, 0.125, 0]);
  expect(gain.pass_rate.mean).toBe(0.375);
  expect(gain.pass_rate.ci95[1]).toBeGreaterThan(0.375);
  expect(gain.tokens.mean).toBeGreaterThan(0);
});

test('gain counts what slips past a weak check as a wrong delivery', async () => {
  const { vacant, serve, root } = makeProject();
  const { url } = await serve(['41']);
  writeFileSync(join(root, 'tasks.jsonl'), JSON.stringify({ task: 'x', check: 'test -s answer.txt', held_out: check }));
  expect((await vacant(['gain', 'tasks.jsonl', ...on(url)])).json().gated.wrong_deliveries.mean).toBe(1);
});

test.each([
  ['no-such-runner answer.sh', 'no-such-runner'],
  ['cat answer.txt | no-such-runner', 'no-such-runner'],
  ['sh absent.sh', 'absent.sh'],
])('the check %s stops delegate before any model call', async (missing, name) => {
  const { vacant, serve } = makeProject();
  const { url, requests } = await serve(['42']);
  const answer = /answer\.\w+/.exec(missing)?.[0] ?? 'answer.txt';
  const done = await vacant(['delegate', 'x', '--check', missing, '--answer', answer, ...on(url)]);
  expect([done.code, done.json().reason, requests.length]).toEqual([22, 'check_not_found', 0]);
  expect(done.json().message).toContain(name);
});

test.each([
  ['sh run.sh', 'run.sh', 'true'],
  ["bash -c '. ./lib.sh; greet'", 'lib.sh', 'greet() { :; }'],
])('the answer may supply what %s lacks', async (needy, answer, reply) => {
  const { vacant, serve } = makeProject();
  const { url } = await serve([reply]);
  expect((await vacant(['delegate', 'x', '--check', needy, '--answer', answer, ...on(url)])).code).toBe(0);
});

test('an answer that equals the file is judged by the check, and no answer is not', async () => {
  const { vacant, serve } = makeProject({ 'answer.txt': '42' });
  const { url } = await serve(['42', { status: 400 }]);
  const done = (await vacant([...ASK, ...on(url), '--then', 'true'])).json();
  expect(done).toMatchObject({ verdict: 'delivered', attempts: 1, files_changed: 0, launched: true });
  const unanswered = await vacant([...ASK, ...on(url), '--then', 'true']);
  expect([unanswered.code, unanswered.json().launched]).toEqual([22, false]);
});

const CHATTY = 'Here it is:\n\n```js\n42\n```\n\nIt is the product.';
const TWO_BLOCKS = '```\n4\n```\nand\n```\n2\n```';

test.each([
  ['a.js', CHATTY, '42\n'],
  ['a.txt', '<think>Six sevens.</think>\n\n42', '42'],
  ['a.md', CHATTY, CHATTY],
  ['a.js', TWO_BLOCKS, TWO_BLOCKS],
])('%s gets the answer out of %j', async (file, reply, answer) => {
  const { vacant, serve } = makeProject();
  const { url } = await serve([reply]);
  const done = await vacant(['delegate', 'x', '--check', `test -s ${file}`, '--answer', file, ...on(url)]);
  expect(done.json().answer).toBe(answer);
});

test('gain tells a broken held-out check from a broken answer', async () => {
  const { vacant, serve, root } = makeProject();
  const { url } = await serve(['no-such-program']);
  function gain(more: object) {
    const task = { task: 'x', answer_file: 'a.sh', check: 'test -s a.sh', held_out: 'sh a.sh', ...more };
    writeFileSync(join(root, 'tasks.jsonl'), JSON.stringify(task));
    return vacant(['gain', 'tasks.jsonl', ...on(url)]);
  }
  expect((await gain({})).json().gated.wrong_deliveries.mean).toBe(1);
  expect(await gain({ held_out: 'sh absent.sh' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('absent'),
  });
  expect((await gain({ held_out_files: { './a.sh': 'true' } })).code).toBe(2);
});

test('an answer goes only where it can be delivered, and that is known before any model call', async () => {
  const { vacant, serve, root } = makeProject({ '.gitignore': 'dist', 'src/.gitignore': '*.log', 'src/a': '' });
  symlinkSync('src/a', join(root, 'link'));
  const { url, requests } = await serve(['42']);
  const ask = (file: string) => vacant(['delegate', 'x', '--check', 'true', '--answer', file, ...on(url)]);
  for (const file of ['dist/new/a', 'src/a.log', 'link', 'src', 'src/a/b']) {
    expect(await ask(file)).toMatchObject({ code: 2, stderr: expect.stringContaining(`cannot go to ${file}`) });
  }
  expect(requests).toEqual([]);
  expect((await ask(join(root, 'new/a.log'))).json().answer).toBe('42');
});
