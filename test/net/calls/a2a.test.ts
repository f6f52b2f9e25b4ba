import { request as httpRequest } from 'node:http';
import { SendMessageRequest, verifyAgentCardSignature } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { ClientFactory as LegacyClientFactory } from 'a2a-sdk-0.3/client';
import { beforeAll, expect, test, vi } from 'vitest';
import { verifyEvent } from '../../../src/engine/format/event-signature.ts';
import { fromDidKey } from '../../../src/log/did-key.ts';
import { MAX_BODY_BYTES } from '../../../src/net/a2a/wire.ts';
import { openCaller } from '../../../src/net/actions/caller.ts';
import { createVacant } from '../../../src/net/actions/lifecycle.ts';
import { MAX_TEXT_BYTES } from '../../../src/net/calls/call-handler.ts';
import { fastestCrypto } from '../../../src/store/native-crypto.ts';
import { temporaryFolder } from '../../support/index.ts';
import { closedLater, countingEcho, served } from './support.ts';

const home = temporaryFolder();
let alice: Awaited<ReturnType<typeof served>>;

beforeAll(async () => {
  await createVacant({ home }, 'alice', { capabilities: ['capability/echo', 'capability/other'] });
  alice = await served(home, 'alice', countingEcho({ work: (job) => ({ text: `${job.text}` }) }));
});

function post(body, headers = {}, path = '/') {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
    httpRequest(alice.url + path, options, async (response) => {
      resolve({ status: response.statusCode, ...JSON.parse((await response.toArray()).join('')) });
    })
      .on('error', reject)
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  });
}

const rpc = (method, message) => ({ jsonrpc: '2.0', id: 1, method, params: { message } });

test('a client that sends the whole of an oversized body still reads the refusal', async () => {
  const bytes = Buffer.alloc(40 * 2 ** 20, ' ');
  for (const body of [bytes, new Blob([bytes]).stream()]) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(alice.url, { method: 'POST', headers, body, duplex: 'half' });
    expect([response.status, await response.text()]).toEqual([413, expect.stringContaining('request_too_large')]);
  }
});

test('a stock 1.0 client fetches the card, checks its signature and gets a signed answer', async () => {
  const client = await new ClientFactory().createFromUrl(alice.url);
  const card = await client.getAgentCard();
  const verify = verifyAgentCardSignature(async (kid) => {
    expect(kid.split('#')[0]).toBe(alice.id);
    return { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(fromDidKey(alice.id)).toString('base64url') };
  });
  await verify(card);
  vi.spyOn(console, 'debug').mockImplementation(() => {});
  await expect(verify({ ...card, skills: card.skills.slice(1) })).rejects.toThrow('No valid signatures');

  const message = { messageId: '1', role: 'ROLE_USER', parts: [{ text: 'héllo 語' }] };
  const reply = await client.sendMessage(SendMessageRequest.fromJSON({ message }));
  expect(reply.parts[0].content.value).toBe('héllo 語');
  expect(verifyEvent(JSON.parse(reply.metadata['urn:vacant:v1']), fastestCrypto())).toBe(true);
});

test('a stock 0.3 client fetches the card and gets an answer', async () => {
  const client = await new LegacyClientFactory().createFromUrl(alice.url);
  expect((await client.getAgentCard()).skills.map(({ id }) => id)).toEqual(['capability/echo', 'capability/other']);
  const message = { kind: 'message', messageId: '1', role: 'user', parts: [{ kind: 'text', text: 'hello' }] };
  expect(await client.sendMessage({ message })).toMatchObject({ kind: 'message', parts: [{ text: 'hello' }] });
});

test('bad requests get a named error, and the server carries on', async () => {
  const good = rpc('SendMessage', { parts: [{ text: 'a' }] });
  const named = ({ status, error }) => [status, error.data?.[0].metadata?.vacant_code ?? error.code];
  expect(
    [
      await post('{"jsonrpc":'),
      await post('null'),
      await post([good]),
      await post(good, { 'content-type': 'text/plain' }),
      await post(good, { host: 'rebound.example' }),
      await post(good, { 'a2a-version': '2.0' }),
      await post(good, {}, '/constructor'),
      await post('', { 'content-length': MAX_BODY_BYTES + 1 }),
      await post(rpc('SendMessage')),
      await post(rpc('SendMessage', { parts: [null] })),
      await post(rpc('SendStreamingMessage', {})),
      await post(rpc('message/stream', {})),
      await post(rpc('SendMessage', { parts: [{ url: 'http://files.example/a' }] })),
      await post(rpc('SendMessage', { metadata: { 'urn:vacant:v1': '{' } })),
      await post(rpc('SendMessage', { metadata: { capability: 'none' } })),
      await post(rpc('SendMessage', { metadata: { capability: '\ud800' } })),
      await post(rpc('SendMessage', { metadata: { capability: { toString: 1 } } })),
      await post({ ...good, method: { toString: 1 } }),
    ].map(named),
  ).toEqual([
    [400, 'not_json'],
    [200, -32602],
    [200, -32602],
    [415, 'not_json'],
    [403, 'wrong_host'],
    [400, 'unknown_version'],
    [404, 'no_such_route'],
    [413, 'request_too_large'],
    [200, -32602],
    [200, -32603],
    [200, -32004],
    [200, -32004],
    [200, -32005],
    [200, 'bad_signature'],
    [200, 'capability_not_offered'],
    [200, expect.stringMatching(/^[a-z_]+$/)],
    [200, -32602],
    [200, -32602],
  ]);
  expect((await post(good)).result.message.parts).toEqual([{ text: 'a' }]);
});

test('the longest text travels both ways, even if JSON escapes all of it', async () => {
  const text = '\x01'.repeat(MAX_TEXT_BYTES);
  const caller = closedLater(await openCaller({ home }));
  expect((await caller.call('alice', 'capability/echo', text)).response === text).toBe(true);
});
