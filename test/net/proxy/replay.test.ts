import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHAT, proxyTo, scripted } from './rig.ts';

const ask = async (proxy, content) =>
  (await proxy.send(CHAT, JSON.stringify({ stream: true, messages: [{ role: 'user', content }] }))).text;

async function record() {
  const model = await scripted(['one', { status: 500 }, 'three']);
  const proxy = await proxyTo(model.url);
  const answers = [await ask(proxy, 'a'), await ask(proxy, 'b'), await ask(proxy, 'c')];
  await model.close();
  return { answers, source: { replay: await proxy.drain(), bodies: proxy.bodies } };
}

test('the same requests get the same bytes, in any order, with the upstream off', async () => {
  const { answers, source } = await record();
  const proxy = await proxyTo('', { source });
  expect([await ask(proxy, 'c'), await ask(proxy, 'b'), await ask(proxy, 'a')]).toEqual(answers.toReversed());
  expect((await proxy.drain()).map(({ status }) => status)).toEqual([200, 500, 200]);
  expect(proxy.divergences()).toEqual([]);
});

test('a changed, a missing and an extra call are each reported', async () => {
  const { answers, source } = await record();
  const proxy = await proxyTo('', { source });
  await ask(proxy, 'a');
  expect(await ask(proxy, 'B')).toBe(answers[1]);
  expect((await proxy.send('/v1/messages')).status).toBe(400);
  await proxy.drain();
  expect(proxy.divergences()).toMatchObject([
    { call: 2, kind: 'changed', detail: 'messages[0].content was "b" and is now "B"' },
    { call: 3, kind: 'extra' },
    { call: 3, kind: 'missing' },
  ]);
});

test('an edited recording is refused', async () => {
  const { source } = await record();
  appendFileSync(join(source.bodies, source.replay[0].response_digest), ' ');
  await expect(proxyTo('', { source })).rejects.toMatchObject({ code: 'recording_damaged' });
});
