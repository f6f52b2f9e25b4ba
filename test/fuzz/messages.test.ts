import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { signEvent } from '../../src/engine/format/event-signature.ts';
import { readDocumentedHook } from '../../src/gate/hooks/agent-event.ts';
import { explainCalls } from '../../src/gate/hooks/explain-calls.ts';
import { trafficOf } from '../../src/gate/hooks/traffic.ts';
import { readRecords } from '../../src/gate/run/details.ts';
import { a2aTransport } from '../../src/net/a2a/a2a-client.ts';
import { CHECKPOINT_KEY, EXTENSION } from '../../src/net/a2a/wire.ts';
import { deliver } from '../../src/net/calls/deliver.ts';
import { listenOnLoopback } from '../../src/net/listen-on-loopback.ts';
import { PROTOCOLS } from '../../src/net/protocols/protocols.ts';
import { ResponseInspector } from '../../src/net/proxy/inspect.ts';
import { parseShallow } from '../../src/net/proxy/parse-shallow.ts';
import { LocalRegistry } from '../../src/net/registry/local-registry.ts';
import { registryRoutes } from '../../src/net/registry/registry-routes.ts';
import { RemoteRegistry } from '../../src/net/registry/remote-registry.ts';
import { writeChat } from '../../src/net/scripted-model/write-chat.ts';
import { writeGemini } from '../../src/net/scripted-model/write-gemini.ts';
import { writeMessages } from '../../src/net/scripted-model/write-messages.ts';
import { writeResponses } from '../../src/net/scripted-model/write-responses.ts';
import { serveVacant } from '../../src/net/serve-vacant.ts';
import { contentDigest } from '../../src/store/content-store.ts';
import { createIdentity, ECHO, newKey } from '../../src/store/create-identity.ts';
import { readLog } from '../../src/store/follow-log.ts';
import { verifyWithRules } from '../../src/store/verify-with-rules.ts';
import { copySamples } from '../stored/samples.ts';
import { temporaryFolder } from '../support/index.ts';
import { damagedJson, damagedLines, fuzz, reshaped } from './inputs.ts';

const samples = copySamples();
const headers = { 'content-type': 'application/json', 'a2a-version': '1.0' };
const post = (url, body) => fetch(url, { method: 'POST', headers, body });

async function listen(listener) {
  const server = createServer(listener);
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${await listenOnLoopback(server)}`;
}

async function servedVacant() {
  const home = temporaryFolder();
  const { id, files } = await createIdentity(home, 'bob');
  const errors = [];
  const substrate = { name: 'mock', paid: false, answer: ({ text }) => ({ text }) };
  const { url, close } = await serveVacant({ home }, 'bob', { substrate, onError: (error) => errors.push(error) });
  onTestFinished(close);
  const { signer } = newKey();
  const at = Date.now();
  const call = { to: id, capability: ECHO, nonce: 'n', expires_at: at + 3e6, content_sha256: contentDigest('hi') };
  const request = signEvent({ type: 'call.requested', by: signer.id, seq: 0, at, ...call }, signer);
  return { url, errors, request, log: files.log };
}

test('a damaged call gets an answer or a refusal, never an internal error', async () => {
  const { url, errors, request, log } = await servedVacant();
  const envelope = (event) => {
    const message = { messageId: 'n', role: 'ROLE_USER', parts: [{ text: 'hi' }], metadata: { [EXTENSION]: event } };
    return JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } });
  };
  const event = JSON.stringify(request);
  const bodies = fc.oneof(damagedJson(envelope(event)), damagedJson(event).map(String).map(envelope));
  await fuzz(bodies, async (body) => {
    const response = await post(url, body);
    const { result, error } = await response.json();
    expect(errors).toEqual([]);
    expect(response.status).toBeLessThan(500);
    expect(result ?? error).toBeDefined();
  });
  expect((await verifyWithRules(log)).ok).toBe(true);
});

test('a caller accepts from a damaged reply only the answer that was signed', async () => {
  const { url, request } = await servedVacant();
  const { answer, checkpoint } = await deliver(a2aTransport(url), request, 'hi');
  const [event, seal] = [JSON.stringify(answer), JSON.stringify(checkpoint)];
  const reply = (event, seal) => {
    const message = { parts: [{ text: 'hi' }], metadata: { [EXTENSION]: `${event}`, [CHECKPOINT_KEY]: `${seal}` } };
    return JSON.stringify({ result: { message } });
  };
  const replies = fc.oneof(
    damagedJson(reply(event, seal)),
    damagedJson(event).map((damaged) => reply(damaged, seal)),
    damagedJson(seal).map((damaged) => reply(event, damaged)),
    damagedJson('{"error":{"message":"No.","data":[{"metadata":{"vacant_code":"expired"}}]}}'),
  );
  let next: unknown;
  const transport = a2aTransport(await listen((_, response) => response.end(next)));
  await fuzz(replies, async (body) => {
    next = body;
    expect(await deliver(transport, request, 'hi', { retries: 0 })).toMatchObject({ answer, text: 'hi' });
  });
});

const submitted = Array.from(readLog(join(samples.home, 'registry/registry.jsonl')), ({ entry }) => entry.event);

test("a damaged submission is the client's fault, and adds only what was signed", async () => {
  const registry = new LocalRegistry(temporaryFolder());
  onTestFinished(() => registry.close());
  const errors = [];
  const url = await listen(registryRoutes(registry, (error) => errors.push(error)));
  await fuzz(damagedJson(JSON.stringify({ events: submitted })), async (body) => {
    const { added, error } = await (await post(`${url}/v1/events`, body)).json();
    expect(errors).toEqual([]);
    expect(added ?? error.code).toBeDefined();
  });
  for (const { event } of await registry.entries()) expect(submitted).toContainEqual(event);
});

test("a registry's damaged listing or refusal", async () => {
  const halos = submitted.filter(({ type }) => type === 'halo.published');
  const replies = fc.oneof(
    fc.tuple(fc.constant(200), damagedJson(JSON.stringify({ halos, next: null }))),
    fc.tuple(fc.constant(400), damagedJson('{"error":{"code":"bad_query","message":"No."}}')),
  );
  let next = [];
  const url = await listen((_, response) => response.writeHead(next[0]).end(next[1]));
  await fuzz(replies, async (reply) => {
    next = reply;
    const page = await new RemoteRegistry(url, samples.folder).halos();
    for (const halo of page.halos) expect(halos).toContainEqual(halo);
    expect(page.next === null || typeof page.next === 'string').toBe(true);
  });
});

test.each([
  ['openai-chat', writeChat],
  ['openai-responses', writeResponses],
  ['anthropic-messages', writeMessages],
  ['gemini', writeGemini],
])('a damaged %s stream reads the same however it is cut up, and gives sound counts', async (name, writer) => {
  const calls = [{ id: 'c', name: 'shell', arguments: { command: 'é' } }];
  const turn = { serial: 0, model: 'm', text: 'ü', calls, input_tokens: 3, output_tokens: 4 };
  const lines = writer
    .events(turn)
    .filter((event) => event !== '[DONE]')
    .map((event) => `${JSON.stringify(event)}\n`);
  const streams = damagedLines(lines.join('')).map((bytes) =>
    Buffer.from(bytes.toString('latin1').replace(/.+/g, 'data: $&\n'), 'latin1'),
  );
  function read(...chunks) {
    const inspector = new ResponseInspector(PROTOCOLS[name], 'text/event-stream', null);
    for (const chunk of chunks) inspector.add(chunk);
    const content = inspector.finish();
    // A call's key is whatever the stream gave as its position.
    return content && { ...content, calls: [...content.calls.values()] };
  }
  await fuzz(fc.tuple(streams, fc.noBias(fc.nat(1500))), ([bytes, cut]) => {
    const content = read(bytes);
    expect(read(bytes.subarray(0, cut), bytes.subarray(cut))).toEqual(content);
    if (content === undefined) return;
    for (const count of [content.input_tokens, content.output_tokens]) expect(Number.isInteger(count ?? 0)).toBe(true);
    for (const call of content.calls) {
      for (const text of [content.model ?? '', call.id ?? '', call.name, call.arguments])
        expect(text).toBeTypeOf('string');
    }
  });
});

test('damaged hook events change no count of calls', async () => {
  const { records } = readRecords(samples.run.attempt(1));
  const hooks = records.filter(({ kind }) => kind === 'hook');
  const edits = fc.constantFrom(...hooks).chain((hook) => fc.tuple(fc.constant(hook), reshaped(hook.body)));
  await fuzz(edits, ([hook, text]) => {
    const edited = records.map((record) => (record === hook ? { ...hook, body: parseShallow(text) } : record));
    const traffic = trafficOf(edited, explainCalls(edited, readDocumentedHook), readDocumentedHook);
    expect(traffic.requests_seen).toBe(2);
    expect([0, 1, 2]).toContain(traffic.requests_unexplained);
  });
});
