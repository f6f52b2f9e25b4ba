import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer, request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { bundle } from '../../../scripts/bundle.js';
import { findUpstreams } from '../../../src/net/proxy/upstreams.ts';
import { checkout, requireTool, run, temporaryFolder } from '../../support/index.ts';
import { CHAT, KEY, proxyTo, SSE, scripted, serve } from './rig.ts';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** An upstream whose one response the test writes by hand. */
async function byHand() {
  const server = createServer();
  const proxy = await proxyTo(await serve(undefined, server));
  const arrived = once(server, 'request');
  const opening = proxy.open();
  const [, upstream] = await arrived;
  upstream.writeHead(200, SSE).flushHeaders();
  return { proxy, upstream, response: await opening };
}

describe('streams', () => {
  test('headers, and then one small event, arrive at once', async () => {
    const { upstream, response } = await byHand();
    upstream.write('data: 1\n\n');
    expect(String((await once(response, 'data'))[0])).toBe('data: 1\n\n');
  });

  test('a model that is silent for over 300 s, before and during its answer, is waited for', async () => {
    const built = join(checkout, '.cache/slow-model');
    await bundle({ main: 'test/net/proxy/slow-model.ts' }, built);
    const upstream = await serve(async (_, response) => {
      await setTimeout(800);
      response.writeHead(200, SSE).write('a');
      await setTimeout(800);
      response.end('b');
    });
    // One real second is 400 to the proxy.
    const clock = [requireTool('faketime'), '-m', '-f', '+0 x400'];
    const done = await run([...clock, process.execPath, join(built, 'main.js'), upstream, temporaryFolder()]);
    expect(done.json()).toMatchObject({ answer: 'ab', outcome: 'answered' });
    expect(done.json().duration_ms).toBeGreaterThan(600_000);
  });

  test('when the client leaves, the upstream call is aborted and recorded as cancelled', async () => {
    const { proxy, upstream, response } = await byHand();
    upstream.write('data: {"choices":[]}\n\n');
    await once(response, 'data');
    response.destroy();
    await once(upstream, 'close');
    expect(await proxy.drain()).toMatchObject([{ outcome: 'cancelled', status: 200, output_tokens: null }]);
  });

  test('a client that leaves after the last event was answered', async () => {
    const { proxy, upstream, response } = await byHand();
    upstream.write('data: {"choices":[{"finish_reason":"stop"}]}\n\n');
    await once(response, 'data');
    expect(await proxy.drain()).toMatchObject([{ outcome: 'answered' }]);
  });

  test('an upstream that breaks off does not look finished', async () => {
    const { proxy, upstream, response } = await byHand();
    upstream.write('data: 1\n\n', () => upstream.destroy());
    await expect(text(response)).rejects.toThrow('aborted');
    expect(await proxy.drain()).toMatchObject([{ outcome: 'broken' }]);
  });

  test('large bodies pass whole in both directions, and usage is read from the end of a long stream', async () => {
    const sent = JSON.stringify({ messages: [], filler: 'x'.repeat(40 << 20) });
    const answer = `${`data: {"filler":"${'y'.repeat(8000)}"}\n\n`.repeat(5000)}data: {"usage":{"prompt_tokens":5}}\n\n`;
    let received = '';
    const proxy = await proxyTo(
      await serve(async (request, response) => {
        received = sha256(await buffer(request));
        response.writeHead(200, SSE).end(answer);
      }),
    );
    expect(sha256((await proxy.send(CHAT, sent)).text)).toBe(sha256(answer));
    const [call] = await proxy.drain();
    expect(call).toMatchObject({ request_digest: received, response_digest: sha256(answer), input_tokens: 5 });
    expect(call.answers).toBeNull();
    expect(sha256(readFileSync(join(proxy.bodies, received)))).toBe(sha256(sent));
  });
});

describe('requests', () => {
  test.each([
    ['zstd', Buffer.from('28b52ffd00ff', 'hex'), null],
    ['gzip', gzipSync('{"model":"m"}'), 'm'],
  ])('a %s body is forwarded unchanged, readable or not', async (encoding, body, model) => {
    const upstream = await serve(async (request, response) => {
      response.end(`${request.headers['content-encoding']} ${(await buffer(request)).toString('hex')}`);
    });
    const proxy = await proxyTo(upstream);
    const { text } = await proxy.send(CHAT, body, { headers: { 'content-encoding': encoding } });
    expect(text).toBe(`${encoding} ${body.toString('hex')}`);
    expect(await proxy.drain()).toMatchObject([{ outcome: 'answered', model, request_digest: sha256(body) }]);
  });

  test('an unknown beta header and the query arrive intact, and a key in the query does not', async () => {
    const model = await scripted(['hi']);
    const proxy = await proxyTo(model.url);
    await proxy.send('/v1/messages?beta=true', '{}', { headers: { 'anthropic-beta': 'new-thing-2099,other' } });
    const gemini = '/v1beta/models/g:streamGenerateContent';
    await proxy.send(`${gemini}?key=${proxy.token}&alt=sse`, '{}', { headers: { authorization: '' } });
    expect(model.requests).toMatchObject([
      { url: '/v1/messages?beta=true', headers: { 'anthropic-beta': 'new-thing-2099,other', 'x-api-key': KEY } },
      { url: `${gemini}?alt=sse`, headers: { 'x-goog-api-key': KEY } },
    ]);
  });

  test.each([
    ['/v1/responses', { method: 'GET', headers: { connection: 'upgrade', upgrade: 'websocket' } }, 426, 'websocket'],
    [CHAT, { headers: { authorization: 'Bearer wrong' } }, 401, 'no_token'],
    ['/vacant/hook/wrong', { headers: { authorization: '' } }, 401, 'no_token'],
    ['/v1/files', {}, 404, 'not_a_model_path'],
    ['/v1/models/../files', { method: 'GET' }, 404, 'not_a_model_path'],
    ['/v1/models/%2e%2e/files', { method: 'GET' }, 404, 'not_a_model_path'],
    ['/v1/models/mine', { method: 'DELETE' }, 404, 'not_a_model_path'],
  ])('%s with %j is refused at once', async (path, options, status, reason) => {
    const proxy = await proxyTo(await serve((_, response) => response.end()));
    expect((await proxy.send(path, '', options)).status).toBe(status);
    expect(await proxy.drain()).toMatchObject([{ kind: 'blocked', reason }]);
  });

  test.each(['null', '[]', '{"messages":[null,7,{"role":"tool"}],"tools":{}}', '{', ''])(
    'the body %j fails nothing, in either direction',
    async (body) => {
      const proxy = await proxyTo(await serve((request, response) => request.pipe(response)));
      const paths = [CHAT, '/v1/responses', '/v1/messages', '/v1/models/g:generateContent'];
      for (const path of paths) expect((await proxy.send(path, body)).text).toBe(body);
      expect((await proxy.drain()).map(({ outcome }) => outcome)).toEqual(paths.map(() => 'answered'));
    },
  );
});

describe('secrets', () => {
  const leaks = {
    'an error': (say, response) => response.writeHead(401).end(say),
    'a compressed error': (say, response) => response.writeHead(500, { 'content-encoding': 'gzip' }).end(gzipSync(say)),
    'an unreadable error': (say, response) => response.writeHead(500, { 'content-encoding': 'odd' }).end(say),
    'a redirect': (say, response, host) => response.writeHead(307, { location: `http://${host}/?k=${KEY}` }).end(say),
    headers: (say, response) => response.writeHead(200, { 'x-request-id': say, 'set-cookie': say, via: say }).end(),
    'an error event': (say, response) => response.writeHead(200, SSE).end(`data: {"error":{"message":"${say}"}}\n\n`),
  };

  test.each(Object.keys(leaks))('%s shows neither key nor address', async (name) => {
    const upstream = await serve(({ headers }, response) =>
      leaks[name](`bad ${headers.authorization} at http://${headers.host}/v1`, response, headers.host),
    );
    const proxy = await proxyTo(upstream);
    const seen = JSON.stringify(await proxy.send());
    const records = JSON.stringify(await proxy.drain());
    const stored = readdirSync(proxy.bodies).map((name) => readFileSync(join(proxy.bodies, name), 'latin1'));
    expect(seen).not.toContain(new URL(upstream).host);
    expect(seen + records + stored).not.toContain(KEY);
    expect(seen).toMatch(/\*{9}|vacant_error/);
  });

  test('a key that is cut across chunks is hidden, and what only starts like one is kept', async () => {
    const { upstream, response } = await byHand();
    upstream.write(`a ${KEY.slice(0, 9)}`);
    expect(String((await once(response, 'data'))[0])).toBe('a ');
    const rest = text(response);
    upstream.end(`${KEY.slice(9)} sk-re`);
    expect(await rest).toBe(`${'*'.repeat(KEY.length)} sk-re`);
  });

  test("the model's own words are never changed, even when they match a placeholder key or the address", async () => {
    const model = await scripted(() => `Use sk-no-key-required at ${model.url}, or {"error": "x"}`);
    const upstreams = findUpstreams({ OPENAI_API_KEY: 'sk-no-key-required' }, model.url);
    const { text } = await (await proxyTo('', { source: { upstreams } })).send();
    expect(text).toContain(`Use sk-no-key-required at ${model.url}`);
  });

  test('a tool call that looks like an error is not one', async () => {
    const model = await scripted(() => ({ calls: [{ name: 'log', arguments: { type: 'error', error: model.url } }] }));
    const proxy = await proxyTo(model.url);
    for (const path of ['/v1/messages', '/v1beta/models/g:streamGenerateContent?alt=sse']) {
      expect((await proxy.send(path)).text).toContain(model.url);
    }
  });

  test('bodies are private', async () => {
    const proxy = await proxyTo((await scripted(['hi'])).url);
    await proxy.send();
    const [{ request_digest, response_digest }] = await proxy.drain();
    expect(readdirSync(proxy.bodies)).toEqual([request_digest, response_digest].sort());
    expect([proxy.bodies, join(proxy.bodies, request_digest)].map((path) => statSync(path).mode & 0o777)).toEqual([
      0o700, 0o600,
    ]);
  });
});

describe('faults', () => {
  test('an upstream that hangs up is named to the user alone', async () => {
    const upstream = await serve((request) => request.socket.destroy());
    const proxy = await proxyTo(upstream);
    expect(await proxy.send()).toMatchObject({ status: 502, text: expect.not.stringContaining('127.0.0.1') });
    expect(await proxy.drain()).toMatchObject([{ outcome: 'unreachable', fault: expect.stringContaining(upstream) }]);
  });

  test("an upstream that lacks the agent's protocol is said to", async () => {
    const upstream = await serve((_, response) => response.writeHead(404).end('Not Found'));
    expect((await (await proxyTo(upstream)).send('/v1/responses')).text).toContain('may not speak OpenAI Responses');
    const onlyOpenai = await proxyTo('', { source: { upstreams: findUpstreams({ OPENAI_BASE_URL: upstream }) } });
    expect((await onlyOpenai.send('/v1/messages')).text).toContain('set ANTHROPIC_API_KEY');
  });

  test('an upstream that answers before it has the whole request does not spoil the next call', async () => {
    let calls = 0;
    const upstream = await serve((request, response) => {
      if (calls++ === 0) response.writeHead(413).end('too large');
      else request.resume().on('end', () => response.end('fine'));
    });
    const proxy = await proxyTo(upstream);
    const headers = { 'x-api-key': proxy.token, 'content-length': 4 };
    const first = httpRequest(proxy.url + CHAT, { method: 'POST', headers });
    first.write('{}');
    expect(await text((await once(first, 'response'))[0])).toBe('too large');
    await once(first.end('  '), 'close');
    expect((await proxy.send()).text).toBe('fine');
  });

  test("a missing model keeps the upstream's own message", async () => {
    const proxy = await proxyTo((await scripted([{ status: 404, text: 'The model x does not exist' }])).url);
    expect((await proxy.send()).text).toContain('The model x does not exist');
    expect((await proxy.drain())[0].fault).toMatch(/answered 404: The model x/);
  });

  test('when bodies cannot be stored, the run hears of it and nothing more is relayed', async () => {
    const proxy = await proxyTo((await scripted(['hi'])).url);
    rmSync(proxy.bodies, { recursive: true });
    await proxy.send();
    await expect(proxy.drain()).rejects.toMatchObject({ code: 'cannot_record' });
    expect((await proxy.send()).status).toBe(507);
  });
});

test.each([
  [{ maxRequests: 2 }, 'max_requests'],
  [{ maxTokens: 200 }, 'max_tokens'],
])('%j admits two calls, and ends the run only at the third', async (budget, reason) => {
  const model = await scripted([{ text: 'hi', input_tokens: 70, output_tokens: 30 }]);
  const proxy = await proxyTo(model.url, budget);
  expect([(await proxy.send()).status, (await proxy.send()).status, proxy.overBudget.aborted]).toEqual([
    200,
    200,
    false,
  ]);
  expect([(await proxy.send()).status, proxy.overBudget.reason, model.requests.length]).toEqual([402, reason, 2]);
});

test('a token budget also ends when the upstream reports no usage', async () => {
  const proxy = await proxyTo(await serve((_, response) => response.end('{}')), { maxTokens: 100 });
  await proxy.send(CHAT, JSON.stringify({ filler: 'x'.repeat(400) }));
  expect((await proxy.send()).status).toBe(402);
  expect((await proxy.drain())[0].input_tokens).toBeNull();
});

test('hook events and calls keep the order in which they arrived', async () => {
  const proxy = await proxyTo((await scripted(['hi'])).url);
  const hook = (name, body) => fetch(proxy.env.VACANT_HOOK_URL + name, { method: 'POST', body });
  await hook('', '{"event":"prompt"}');
  await proxy.send();
  await hook('/Stop', '{}');
  expect((await hook('', `${'['.repeat(99)}${']'.repeat(99)}`)).status).toBe(400);
  expect(await proxy.drain()).toMatchObject([
    { kind: 'hook', name: '', body: { event: 'prompt' } },
    { kind: 'call' },
    { kind: 'hook', name: 'Stop' },
    { kind: 'blocked', reason: 'bad_hook' },
  ]);
  expect(await proxy.drain()).toEqual([]);
});
