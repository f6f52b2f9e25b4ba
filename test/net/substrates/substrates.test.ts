import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listenOnLoopback } from '../../../src/net/listen-on-loopback.ts';
import { startScriptedModel } from '../../../src/net/scripted-model/scripted-model.ts';
import { openSubstrate } from '../../../src/net/substrates/open-substrate.ts';

const KEY = 'sk-dummy-3f9a';
const job = { capability: 'write/haiku', text: 'On 語', prompt: 'Be brief.' };

async function replying(body) {
  const server = createServer((_, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
  );
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${await listenOnLoopback(server)}`;
}

describe.each([
  ['openai', '/v1', { choices: [{ message: { content: 'Half' }, finish_reason: 'length' }] }],
  ['anthropic', '', { content: [{ type: 'text', text: 'Half' }], stop_reason: 'max_tokens' }],
])('%s', (kind, path, cutReply) => {
  const prefix = kind.toUpperCase();
  const at = (url, key) =>
    openSubstrate(`${kind}:org/tiny:8b`, { [`${prefix}_BASE_URL`]: url + path, [`${prefix}_API_KEY`]: key });

  async function open(script, key) {
    const model = await startScriptedModel(script);
    onTestFinished(() => model.close());
    return { requests: model.requests, substrate: await at(model.url, key) };
  }

  test('sends the prompt, the text and the key', async () => {
    const { requests, substrate } = await open(['Five, seven, five.'], ` ${KEY}\n`);
    expect(substrate).toMatchObject({ name: `${kind}:org/tiny:8b`, paid: true });
    expect(await substrate.answer(job)).toEqual({ text: 'Five, seven, five.' });
    const [{ model, body, headers }] = requests;
    expect([model, body.system ?? body.messages[0].content]).toEqual(['org/tiny:8b', 'Be brief.']);
    expect(body.messages.at(-1)).toEqual({ role: 'user', content: 'On 語' });
    expect(headers.authorization).toBe(`Bearer ${KEY}`);
  });

  test('without a key it is free, and an empty call names its capability', async () => {
    const { requests, substrate } = await open(['Yes.']);
    await substrate.answer({ ...job, text: '', prompt: '' });
    expect([substrate.paid, requests[0].body.messages]).toEqual([false, [{ role: 'user', content: 'write/haiku' }]]);
  });

  test('an error never holds the key', async () => {
    const { substrate } = await open([{ status: 401, text: `${KEY} is wrong` }], KEY);
    const error = await substrate.answer(job).catch((error) => error);
    expect([error.code, error.cause]).toEqual(['model_failed', undefined]);
    expect(error.stack).toContain('[key] is wrong');
    expect(error.stack).not.toContain(KEY);
  });

  test('half an answer, or something else altogether, is no answer', async () => {
    await expect((await at(await replying(cutReply))).answer(job)).rejects.toMatchObject({ code: 'answer_unfinished' });
    await expect((await at(await replying({}))).answer(job)).rejects.toMatchObject({ code: 'model_failed' });
  });
});

test('the mock echoes, and otherwise repeats itself for one seed', async () => {
  const answer = async (name, fields) => (await (await openSubstrate(name, {})).answer({ ...job, ...fields })).text;
  expect(await answer('mock', { capability: 'capability/echo' })).toBe('On 語');
  expect(await answer('mock:a')).toBe(await answer('mock:a'));
  expect(await answer('mock:a')).not.toBe(await answer('mock:b'));
});

test.each([
  ['ollama:tiny', {}, 'unknown_substrate'],
  ['openai', { OPENAI_API_KEY: KEY }, 'unknown_substrate'],
  ['openai:tiny', {}, 'no_api_key'],
  ['openai:tiny', { OPENAI_API_KEY: `${KEY}\n${KEY}` }, 'bad_api_key'],
  ['openai:tiny', { OPENAI_BASE_URL: 'localhost:1' }, 'bad_url'],
  ['anthropic:tiny', { ANTHROPIC_BASE_URL: `http://me:${KEY}@localhost:1` }, 'bad_url'],
])('%s with %j is refused', async (name, env, code) => {
  await expect(openSubstrate(name, env)).rejects.toMatchObject({ code, message: expect.not.stringContaining(KEY) });
});
