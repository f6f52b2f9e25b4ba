import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cite, signEvent } from '../../../src/engine/format/event-signature.ts';
import { callBookOf } from '../../../src/net/calls/call-book.ts';
import { CallHandler, MAX_TEXT_BYTES } from '../../../src/net/calls/call-handler.ts';
import { deliver, TransportError } from '../../../src/net/calls/deliver.ts';
import { createIdentity, ECHO, newKey } from '../../../src/store/create-identity.ts';
import { loadSigner, openLogbook } from '../../../src/store/home.ts';
import { fastestCrypto } from '../../../src/store/native-crypto.ts';
import { verifyWithRules } from '../../../src/store/verify-with-rules.ts';
import { temporaryFolder } from '../../support/index.ts';
import { closedLater, countingEcho, eventsOf, stranger } from './support.ts';

async function setUp(substrate = countingEcho(), options = {}) {
  const home = temporaryFolder();
  const time = { now: 1_800_000_000_000 };
  const clock = () => time.now;
  const alice = await createIdentity(home, 'alice', {}, { clock });
  const start = () => {
    const logbook = closedLater(openLogbook(alice, { clock }));
    return { logbook, handler: new CallHandler({ book: callBookOf(logbook), substrate, clock, ...options }) };
  };
  return { home, time, alice, start, ...start(), runs: substrate.runs, bob: stranger(alice.id, clock) };
}

const refusal = (promise) =>
  promise.then(
    () => 'accepted',
    ({ code }) => code,
  );
const pause = async () => {};

test('a lost response is fetched again, and the work ran once', async () => {
  const { handler, bob, runs } = await setUp();
  let attempts = 0;
  const losingTwo = async (request, text) => {
    const reply = await handler.call(request, text);
    if (++attempts < 3) throw new TransportError('no_response', 'lost');
    return reply;
  };
  expect((await deliver(losingTwo, bob.request('hi'), 'hi', { pause })).text).toBe('hi');
  expect([attempts, runs]).toEqual([3, ['hi']]);
});

test('after a restart a new call works, and an old one gets its stored answer', async () => {
  const { handler, logbook, start, bob, runs, alice } = await setUp();
  const old = bob.request('old');
  const first = await handler.call(old, 'old');
  await logbook.close();
  const restarted = start().handler;
  await restarted.call(bob.request('new'), 'new');
  expect(await restarted.call(old, 'old')).toMatchObject({ answer: first.answer, text: 'old' });
  expect(runs).toEqual(['old', 'new']);
  expect((await verifyWithRules(alice.files.log)).ok).toBe(true);
});

test('50 calls in flight, in reverse order and each sent twice, run once each', async () => {
  const { handler, bob, runs, home } = await setUp();
  const calls = Array.from({ length: 50 }, (_, n) => [bob.request(`${n}`), `${n}`]).reverse();
  const replies = await Promise.all([...calls, ...calls].map(([request, text]) => handler.call(request, text)));
  expect(replies.map(({ text }) => text)).toEqual([...calls, ...calls].map(([, text]) => text));
  expect([runs.length, eventsOf(home, 'alice', 'call.answered').length]).toEqual([50, 50]);
});

test('a call that another process took and never answered is not run again', async () => {
  const { handler, start, bob, runs } = await setUp();
  const request = bob.request('cut off');
  await start().logbook.receive(request);
  expect([await refusal(handler.call(request, 'cut off')), runs]).toEqual(['outcome_unknown', []]);
});

test('a forgotten nonce stays refused, even when the clock is set back', async () => {
  const { handler, bob, time, runs, logbook } = await setUp();
  const old = bob.request('old');
  await handler.call(old, 'old');
  time.now += 120_000;
  await handler.call(bob.request('new'), 'new');
  expect(logbook.state.nonces.count).toBe(1);
  time.now -= 120_000;
  expect([await refusal(handler.call(old, 'old')), runs]).toEqual(['expired', ['old', 'new']]);
});

test('bad requests are refused by name, and neither run nor logged', async () => {
  const { handler, bob, runs, time, home } = await setUp();
  await handler.call(bob.request('a', { nonce: 'n"1' }), 'a');
  const long = 'x'.repeat(MAX_TEXT_BYTES + 1);
  const cases = [
    ['nonce_used', bob.request('b', { nonce: 'n"1' }), 'b'],
    ['bad_signature', { ...bob.request('b'), capability: 'other' }, 'b'],
    ['bad_signature', undefined, 'b'],
    ['bad_signature', signEvent({ type: 'vacant.sunk', by: bob.id, seq: 0, at: 0 }, bob.signer), ''],
    ['wrong_recipient', bob.request('b', { to: newKey().signer.id }), 'b'],
    ['content_mismatch', bob.request('b'), 'c'],
    ['content_mismatch', bob.request('b', { content_sha256: undefined }), 'b'],
    ['expired', bob.request('b', { expires_at: time.now - 1 }), 'b'],
    ['expiry_too_far', bob.request('b', { expires_at: time.now + 3_600_001 }), 'b'],
    ['capability_not_offered', bob.request('b', { capability: 'other' }), 'b'],
    ['substrate_unavailable', bob.request('b', { substrate: 'client-inherited' }), 'b'],
    ['request_too_large', bob.request(long), long],
  ];
  for (const [code, request, text] of cases) expect(await refusal(handler.call(request, text))).toBe(code);
  expect([runs, eventsOf(home, 'alice').length]).toEqual([['a'], 3]);
});

test('only those whom the policy names may spend a paid substrate', async () => {
  const allowed = new Set();
  const { handler, bob } = await setUp(countingEcho({ paid: true }), { maySpend: (id) => allowed.has(id) });
  const unsigned = { capability: ECHO, text: 'a' };
  expect(await refusal(handler.call(bob.request('a'), 'a'))).toBe('not_allowed_to_spend');
  allowed.add(bob.id);
  expect(await refusal(handler.call(bob.request('a'), 'a'))).toBe('accepted');
  expect(await refusal(handler.callUnsigned(unsigned))).toBe('not_allowed_to_spend');
  expect(await refusal(handler.callUnsigned({ ...unsigned, trusted: true }))).toBe('accepted');
});

test.each([
  ['throws', () => Promise.reject(new Error('http://private.example refused'))],
  ['gives a score out of range', () => ({ text: 'a', self_score: 7 })],
  ['gives no text but an object', () => ({ text: {} })],
])('a substrate that %s is logged as failed, and only the owner hears why', async (_, work) => {
  const errors = [];
  const { handler, bob } = await setUp(countingEcho({ work }), { onError: (error) => errors.push(error) });
  const { answer, text } = await handler.call(bob.request('a'), 'a');
  expect([answer.outcome, errors.length]).toEqual(['failed', 1]);
  expect(text).toMatch(/^The substrate mock failed( \(\w+\))?\.$/);
});

test('closing ends a call whose substrate ignores the abort', async () => {
  const { handler, bob, runs } = await setUp(countingEcho({ work: () => new Promise(() => {}) }));
  const calling = handler.call(bob.request('a'), 'a');
  await expect.poll(() => runs).toEqual(['a']);
  await handler.close(1);
  expect((await calling).answer.outcome).toBe('failed');
  expect(await refusal(handler.call(bob.request('b'), 'b'))).toBe('busy');
});

test('deleting the content forgets the texts and stops nothing', async () => {
  const { handler, bob, alice, runs } = await setUp();
  const old = bob.request('old');
  await handler.call(old, 'old');
  rmSync(alice.files.content);
  expect(await refusal(handler.call(old, 'old'))).toBe('answer_lost');
  const fresh = bob.request('new');
  await handler.call(fresh, 'new');
  expect([(await handler.call(fresh, 'new')).text, runs]).toEqual(['new', ['old', 'new']]);
});

test("a caller accepts only the recipient's own answer to that request", async () => {
  const { handler, bob, alice } = await setUp();
  const request = bob.request('a');
  const reply = await handler.call(request, 'a');
  const other = newKey().signer;
  const elsewhere = cite(bob.request('a'), fastestCrypto());
  const cases = {
    wrong_responder: { answer: signEvent({ ...reply.answer, by: other.id }, other) },
    wrong_call: { answer: signEvent({ ...reply.answer, call: elsewhere }, loadSigner(alice)) },
    bad_signature: { answer: { ...reply.answer, substrate: 'better' } },
    content_mismatch: { text: 'b' },
    bad_seal: { checkpoint: { ...reply.checkpoint, blocks: 99 } },
    accepted: {},
  };
  for (const [code, changes] of Object.entries(cases)) {
    expect(await refusal(deliver(async () => ({ ...reply, ...changes }), request, 'a'))).toBe(code);
  }
});
