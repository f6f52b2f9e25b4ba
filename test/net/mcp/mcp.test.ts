import { request } from 'node:http';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { CreateMessageRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { verifyEvent } from '../../../src/engine/format/event-signature.ts';
import { toolNames } from '../../../src/net/mcp/tool-names.ts';
import { startScriptedModel } from '../../../src/net/scripted-model/scripted-model.ts';
import { createIdentity } from '../../../src/store/create-identity.ts';
import { getIdentity, withLogbook } from '../../../src/store/home.ts';
import { fastestCrypto } from '../../../src/store/native-crypto.ts';
import { verifyWithRules } from '../../../src/store/verify-with-rules.ts';
import { runVacant, start, vacantCommand } from '../../support/index.ts';
import { makeAlice, PROMPT, STDIO, serve, TOKEN } from './alice.ts';

/** `where` is the address of `/mcp`, or the environment for a server on stdio. */
async function connect(where, { revision = '2026-07-28', sample, token, name = 'editor' } = {}) {
  const older = revision === '2025-11-25';
  const capabilities = sample ? { sampling: {} } : {};
  const client = older
    ? new OlderClient({ name, version: '1' }, { capabilities })
    : new Client({ name, version: '1' }, { capabilities, versionNegotiation: { mode: { pin: revision } } });
  if (sample) {
    const method = older ? CreateMessageRequestSchema : 'sampling/createMessage';
    client.setRequestHandler(method, ({ params }) => ({ role: 'assistant', model: 'tiny:8b', ...sample(params) }));
  }
  const [command, ...args] = vacantCommand(STDIO);
  const requestInit = { headers: token ? { authorization: `Bearer ${token}` } : {} };
  await client.connect(
    where instanceof URL
      ? new (older ? OlderHttp : StreamableHTTPClientTransport)(where, { requestInit })
      : new (older ? OlderStdio : StdioClientTransport)({ command, args, env: where, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  return {
    call: (tool, input = {}) => client.callTool({ name: tool, arguments: input }),
    tools: async () => (await client.listTools()).tools.map((tool) => tool.name),
  };
}

const saying = (text) => ({ content: { type: 'text', text } });
const failure = (code) => ({ isError: true, content: [{ text: expect.stringContaining(code) }] });
const OPEN_TOOLS = ['capability_echo', 'vacant_begin_task', 'vacant_submit_answer', 'vacant_describe'];

describe.each([
  ['2026-07-28', 'HTTP'],
  ['2026-07-28', 'stdio'],
  ['2025-11-25', 'HTTP'],
  ['2025-11-25', 'stdio'],
])('%s over %s', (revision, transport) => {
  test('a client calls alice on her substrate, or lends her its model with or without sampling', async () => {
    const alice = await makeAlice();
    const where = transport === 'HTTP' ? await serve(alice.env) : alice.env;
    const plain = await connect(where, { revision });
    expect(await plain.tools()).toEqual(transport === 'HTTP' ? OPEN_TOOLS : expect.arrayContaining(['vacant_spawn']));
    const echoed = await plain.call('capability_echo', { text: 'hello 語' });
    expect(echoed.content[0].text).toBe('hello 語');
    expect(verifyEvent(echoed.structuredContent.answer, fastestCrypto())).toBe(true);

    const task = (await plain.call('vacant_begin_task', { text: 'A haiku' })).structuredContent;
    expect(task).toMatchObject({ system_prompt: PROMPT, task: 'A haiku', capability: 'capability/echo' });
    const submit = (answer) => plain.call('vacant_submit_answer', { ticket: task.ticket, answer, model: 'big 4' });
    const [first, retried] = await Promise.all([submit('Frog.'), submit('Frog.')]);
    expect(retried.structuredContent).toEqual(first.structuredContent);
    expect(await submit('Toad.')).toMatchObject(failure('ticket_used'));

    const sample = ({ systemPrompt, messages }) => saying(`${systemPrompt} ${messages[0].content.text}`);
    const sampling = await connect(where, { revision, sample, name: 'my:editor' });
    expect((await sampling.call('capability_echo', { text: 'Why?' })).content[0].text).toBe(`${PROMPT} Why?`);

    expect(alice.answers().map(({ by, substrate }) => [by, substrate])).toEqual([
      [alice.id, 'mock'],
      [alice.id, 'client-inherited:editor:big-4'],
      [alice.id, 'client-inherited:my-editor:tiny:8b'],
    ]);
    expect((await verifyWithRules(alice.log)).ok).toBe(true);
  });
});

test('what is no answer is not logged', async () => {
  const alice = await makeAlice({ substrates: ['client-inherited'] });
  const url = await serve(alice.env);
  const plain = await connect(url);
  const { ticket } = (await plain.call('capability_echo', { text: 'x' })).structuredContent;
  expect(await plain.call('vacant_submit_answer', { ticket: 'x', answer: '' })).toMatchObject(
    failure('unknown_ticket'),
  );
  expect(await plain.call('capability_echo', { txet: 'x' })).toMatchObject({ isError: true });
  for (const [reply, code] of [
    [{ ...saying('Half'), stopReason: 'maxTokens' }, 'answer_unfinished'],
    [{ content: { type: 'image', data: '', mimeType: 'image/png' } }, 'no_sampled_text'],
  ]) {
    expect(await (await connect(url, { sample: () => reply })).call('capability_echo')).toMatchObject(failure(code));
  }
  await withLogbook(getIdentity(alice.home, 'alice'), (logbook) => logbook.execute({ type: 'hibernate' }));
  expect(await plain.call('vacant_submit_answer', { ticket, answer: 'y' })).toMatchObject(failure('not_taking_calls'));
  expect(await plain.call('vacant_begin_task', { text: 'x' })).toMatchObject(failure('not_taking_calls'));
  expect(alice.answers()).toEqual([]);
});

test('a paid substrate and the privileged tools need the token', async () => {
  const model = await startScriptedModel(['Paid for.']);
  onTestFinished(() => model.close());
  const alice = await makeAlice({ substrates: ['openai:tiny'] });
  const keys = { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: 'sk-dummy', VACANT_MCP_TOKEN: TOKEN };
  const url = await serve({ ...alice.env, ...keys });
  const stranger = await connect(url);
  expect(await stranger.tools()).toEqual(['capability_echo', 'vacant_describe']);
  expect(await stranger.call('capability_echo')).toMatchObject(failure('not_allowed_to_spend'));
  await expect(stranger.call('vacant_spawn', { name: 'kid', path: 'D2' })).rejects.toThrow(/not found/);
  await expect(connect(url, { token: 'wrong', revision: '2025-11-25' })).rejects.toThrow(/token is wrong/);
  expect(model.requests).toEqual([]);

  const owner = await connect(url, { token: TOKEN, sample: () => saying('Not asked.') });
  expect((await owner.call('capability_echo')).content[0].text).toBe('Paid for.');
  expect((await owner.call('vacant_spawn', { name: 'kid', path: 'D2' })).structuredContent.parents).toEqual([alice.id]);
});

test('a trusted client finds, calls and reviews another vacant as alice', async () => {
  const alice = await makeAlice();
  const bob = await createIdentity(alice.home, 'bob');
  await Promise.all([serve(alice.env, [], 'bob'), runVacant(['publish', 'bob'], alice)]);
  const { call } = await connect(alice.env);
  const [{ vacant_id: to }] = (await call('vacant_search', { capability: 'echo' })).structuredContent.found;
  const called = (await call('vacant_call', { to, capability: 'capability/echo', text: 'hi' })).structuredContent;
  expect(called).toMatchObject({ from: alice.id, response: 'hi', verified: true });
  const reviewed = await call('vacant_review', { call_id: called.call_id, factual: 1 });
  expect(reviewed.structuredContent).toMatchObject({ by: alice.id, subject: bob.id });
});

test('once others can reach it, the prompt is for the token alone', async () => {
  const alice = await makeAlice();
  const url = await serve({ ...alice.env, VACANT_MCP_TOKEN: TOKEN }, ['--public-url', 'https://alice.example']);
  const stranger = await connect(url, { sample: () => saying('Signed for me.') });
  expect(await stranger.tools()).toEqual(['capability_echo', 'vacant_describe']);
  expect((await stranger.call('capability_echo')).structuredContent.substrate).toBe('mock');
  expect(await (await connect(url, { token: TOKEN })).tools()).toContain('vacant_begin_task');
});

test('bad requests are refused, and the server carries on', async () => {
  const url = await serve({ ...(await makeAlice()).env, VACANT_MCP_TOKEN: TOKEN });
  const accepted = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const post = (headers, body) =>
    new Promise((resolve, reject) => {
      const options = { method: 'POST', headers: { ...accepted, ...headers }, agent: false };
      request(url, options, (response) => resolve(response.resume()))
        .on('error', reject)
        .end(body);
    });
  const rpc = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  const clientInfo = { name: 'x', version: '1' };
  const hello = rpc('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  const session = (await post({ authorization: `Bearer ${TOKEN}` }, hello)).headers['mcp-session-id'];
  for (const [headers, body, status] of [
    [{ host: 'elsewhere.example' }, hello, 403],
    [{ origin: 'https://elsewhere.example' }, hello, 403],
    [{ 'content-type': 'text/plain' }, hello, 415],
    [{ 'content-length': 2 ** 30 }, '{', 413],
    [{}, '{', 400],
    [{ 'mcp-session-id': session }, rpc('tools/list'), 404],
    [{ 'mcp-session-id': session, authorization: `Bearer ${TOKEN}` }, rpc('tools/list'), 200],
  ]) {
    expect([headers, (await post(headers, body)).statusCode]).toEqual([headers, status]);
  }
});

test.each([
  ['2026-07-28', 'HTTP'],
  ['2026-07-28', 'stdio'],
  ['2025-11-25', 'HTTP'],
  ['2025-11-25', 'stdio'],
])('a %s client over %s is told that its request is too large, and can go on', async (revision, transport) => {
  const { env } = await makeAlice();
  const client = await connect(transport === 'HTTP' ? await serve(env) : env, { revision });
  for (const mebibytes of [10, 30]) {
    const text = 'x'.repeat(mebibytes * 2 ** 20);
    await expect(client.call('capability_echo', { text })).rejects.toThrow('request_too_large');
  }
  expect((await client.call('capability_echo', { text: 'hello' })).content[0].text).toBe('hello');
});

test('stdio ends quietly when stdin is closed, and on a signal', async () => {
  const alice = await makeAlice();
  expect(await runVacant(STDIO, alice)).toMatchObject({ code: 0, stdout: '' });
  const server = start(vacantCommand(STDIO), alice);
  await server.waitFor(/ready on stdio/);
  server.child.kill('SIGTERM');
  expect((await server.finished).stdout).toBe('');
});

test('a short token is refused', async () => {
  const env = { ...(await makeAlice()).env, VACANT_MCP_TOKEN: 'short' };
  expect(await runVacant(['serve', '--port', '0'], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('VACANT_MCP_TOKEN'),
  });
});

test('every capability gets a tool name of its own that model APIs accept', () => {
  const capabilities = ['legal/licence', 'a/b', 'a.b', '翻訳', '要約', 'x'.repeat(200), 'vacant_call'];
  const names = [...toolNames(capabilities, ['vacant_call']).values()];
  expect(names[0]).toBe('legal_licence');
  expect(new Set([...names, 'vacant_call']).size).toBe(capabilities.length + 1);
  for (const name of names) expect(name).toMatch(/^[\w-]{1,64}$/);
});
