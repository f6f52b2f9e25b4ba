import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { a2aTransport } from '../../../src/net/a2a/a2a-client.ts';
import { openCaller } from '../../../src/net/actions/caller.ts';
import { graduate, spawn } from '../../../src/net/actions/family.ts';
import { changeState, createVacant, heartbeat } from '../../../src/net/actions/lifecycle.ts';
import { families, search, standings } from '../../../src/net/actions/reports.ts';
import { attest, review } from '../../../src/net/actions/review.ts';
import { readWorld } from '../../../src/net/actions/site.ts';
import { listenOnLoopback } from '../../../src/net/listen-on-loopback.ts';
import { LocalRegistry } from '../../../src/net/registry/local-registry.ts';
import { registryRoutes } from '../../../src/net/registry/registry-routes.ts';
import { ECHO } from '../../../src/store/create-identity.ts';
import { getIdentity, listIdentities } from '../../../src/store/home.ts';
import { recordVerdict } from '../../../src/store/record-verdict.ts';
import { verifyInHome } from '../../../src/store/verify-in-home.ts';
import { temporaryFolder } from '../../support/index.ts';
import { closedLater, countingEcho, eventsOf, served } from './support.ts';

async function siteWith(...names) {
  const site = { home: temporaryFolder(), warnings: [], onWarning: (message) => site.warnings.push(message) };
  for (const name of names) await createVacant(site, name, { tools: ['search'] });
  return site;
}

const callerOf = async (site, name = undefined) => closedLater(await openCaller(site, name));
const refusal = (promise) =>
  promise.then(
    () => 'accepted',
    ({ code }) => code,
  );
const verify = ({ home }, name) => {
  const identity = getIdentity(home, name);
  return verifyInHome(home, { path: identity.files.log, identity });
};

async function expectAllToVerify(site) {
  for (const { name } of listIdentities(site.home)) expect((await verify(site, name)).problem).toBeUndefined();
}

test('every path spawns a child whose birth verifies, and a refused one changes nothing', async () => {
  const site = await siteWith('ada', 'bob');
  await spawn(site, 'ada', 'd1', { path: 'D1', prompt: 'Be brief.' });
  await spawn(site, 'ada', 'd2', { path: 'D2', tools: [] });
  await spawn(site, 'ada', 'd3', { path: 'D3', capabilities: ['other'] });
  await spawn(site, 'd3', 'd4', { path: 'D4', coparent: 'bob' });
  await spawn(site, 'd4', 'd5', { path: 'D5', substrates: ['openai'] });
  const before = eventsOf(site.home, 'ada');
  expect(await refusal(spawn(site, 'ada', 'no', { path: 'D2', tools: ['shell'] }))).toBe('tools_widened');
  expect(await refusal(spawn(site, 'ada', 'no', { path: 'D4', coparent: 'ada' }))).toBe('missing_consent');
  expect(await refusal(spawn(site, 'ada', 'D1', { path: 'D2' }))).toBe('name_taken');
  await changeState(site, 'bob', 'hibernate');
  expect(await refusal(spawn(site, 'ada', 'no', { path: 'D4', coparent: 'bob' }))).toBe('not_awake');
  expect(eventsOf(site.home, 'ada')).toEqual(before);

  const world = await readWorld(site);
  const line = [...families(world, world.named('d4'))].map(([name, node]) => [name, node.generation, node.parents]);
  expect(line).toEqual([
    ['ada', 1, []],
    ['bob', 1, []],
    ['d3', 2, ['ada']],
    ['d4', 3, ['d3', 'bob']],
    ['d5', 4, ['d4']],
  ]);
  await expectAllToVerify(site);
});

test('a vacant whose first halo is refused is not made', async () => {
  const site = await siteWith();
  expect(await refusal(createVacant(site, 'ada', { capability_text: 'x'.repeat(10_001) }))).toBe('bad_halo');
  expect(await refusal(createVacant(site, 'ada', { endpoint: 'http://me:secret@ada.example' }))).toBe('bad_endpoint');
  expect(readdirSync(join(site.home, 'vacants'))).toEqual([]);
});

test('a closed child talks to its parent and siblings, and to nobody else', async () => {
  const site = await siteWith('ada', 'outsider');
  await spawn(site, 'ada', 'kid', { path: 'D2' });
  await Promise.all([served(site.home, 'kid'), served(site.home, 'outsider')]);
  await (await callerOf(site, 'ada')).call('kid', ECHO);
  await spawn(site, 'ada', 'sibling', { path: 'D2' });
  const sibling = await callerOf(site, 'sibling');
  expect((await sibling.call('kid', ECHO, 'hi')).response).toBe('hi');
  expect(await refusal(sibling.call('outsider', ECHO))).toBe('outside_tree');
  expect(await refusal((await callerOf(site, 'outsider')).call('kid', ECHO))).toBe('outside_tree');
  await expectAllToVerify(site);
});

test('a closed child graduates with its key once its timing and style are seen to differ', async () => {
  // On a real clock, the time that the calls take would be one long pause that both have in common.
  const start = Date.now();
  vi.setSystemTime(start);
  onTestFinished(() => vi.useRealTimers());
  const site = await siteWith('ada');
  const { vacant_id } = await spawn(site, 'ada', 'kid', { path: 'D2' });
  expect(await refusal(graduate(site, 'kid'))).toBe('signals_not_measured');
  const servers = [await served(site.home, 'ada'), await served(site.home, 'kid')];
  const [ada, kid] = [await callerOf(site, 'ada'), await callerOf(site, 'kid')];
  for (let n = 0; n < 12; n++) {
    await ada.call('kid', ECHO, `Yes ${n}.`);
    await kid.call(
      'ada',
      ECHO,
      `- Perhaps it is so, and maybe not? I think \`x\` might be ${n}; who knows!\n`.repeat(40),
    );
  }
  await Promise.all(servers.map((server) => server.close()));
  for (const [name, cycle] of [
    ['ada', 3],
    ['kid', 7],
  ]) {
    vi.setSystemTime(start);
    for (let beat = 0; beat < 25; beat++) {
      vi.setSystemTime(Date.now() + 60_000 + (beat % cycle) * 50);
      await heartbeat(site, name);
    }
  }
  expect(await graduate(site, 'kid')).toMatchObject({ vacant_id, state: 'ACTIVE', closed: false });
  expect(search(await readWorld(site), ECHO).map(({ label }) => label)).toEqual(['ada', 'kid']);
  expect(await refusal(graduate(site, 'kid'))).toBe('not_closed_child');
  await expectAllToVerify(site);
});

test('a review counts once, however many logs hold it, and moves its subject in a search', async () => {
  const site = await siteWith('ada', 'bob', 'cy');
  await Promise.all([served(site.home, 'ada'), served(site.home, 'bob')]);
  const operator = await callerOf(site);
  const { call_id } = await operator.call('bob', ECHO, 'a');
  await operator.call('ada', ECHO, 'b');
  await review(site, call_id, { scores: { factual: 1 }, adopted: true });
  await review(site, 'ada', { scores: { factual: 0 } });
  expect(await refusal(review(site, call_id, { scores: { factual: 1 } }))).toBe('already_reported');
  expect(await refusal(review(site, call_id, { name: 'bob', scores: { factual: 1 } }))).toBe('self_review');
  expect(await refusal(review(site, call_id, { name: 'cy', scores: { logical: 1 }, adopted: true }))).toBe(
    'not_the_caller',
  );
  expect(await refusal(review(site, 'cy', { scores: { factual: 1 } }))).toBe('no_such_answer');
  await review(site, call_id, { name: 'cy', scores: { logical: 1 } });
  await attest(site, 'bob');

  const world = await readWorld(site);
  expect(world.reviews).toBe(3);
  expect(standings(world).get('bob').factual.effective_sample).toBeCloseTo(0.6, 3);
  expect(search(world, ECHO).map(({ label }) => label)).toEqual(['bob', 'cy', 'ada']);
  await changeState(site, 'cy', 'unpublish');
  await changeState(site, 'ada', 'sink');
  await heartbeat(site, 'ada');
  expect(search(await readWorld(site), 'ECHO').map(({ label }) => label)).toEqual(['bob']);
  expect(await refusal(operator.call('ada', ECHO))).toBe('not_taking_calls');
  await expectAllToVerify(site);
});

test("verdicts are ground truth on the agent's model, also when recorded at once", async () => {
  const site = await siteWith();
  const record = (model, factual) => recordVerdict(site.home, { agent: 'coder', model, scores: { factual } });
  await Promise.all([record('good', 1), record('good', 1), record('bad', 0)]);
  const { substrates } = standings(await readWorld(site)).get('coder');
  expect(substrates['model:good'].factual.mean).toBeCloseTo(3 / 4, 3);
  expect(substrates['model:bad'].factual.mean).toBeCloseTo(1 / 3, 3);
  await expectAllToVerify(site);
});

test('a sub-call cites the request that it serves, and logs hold no text', async () => {
  const site = await siteWith('firm', 'clerk');
  const firm = await callerOf(site, 'firm');
  const work = async ({ text, request }) => ({
    text: (await firm.call('clerk', ECHO, text, { serves: request })).response,
  });
  await Promise.all([served(site.home, 'clerk'), served(site.home, 'firm', countingEcho({ work }))]);
  const operator = await callerOf(site);
  expect((await operator.call('firm', ECHO, 'privileged')).response).toBe('privileged');
  expect(eventsOf(site.home, 'clerk', 'call.requested')[0].serves.by).toBe(operator.id);
  for (const { files } of listIdentities(site.home))
    expect(readFileSync(files.log, 'utf8')).not.toContain('privileged');
  await expectAllToVerify(site);
});

test.each([
  ['cut', 0, 'log_cut'],
  ['rewritten and grown', 10, 'log_rewritten'],
  ['rewritten and grown far', 150, 'log_rewritten'],
])('a peer notices a log that was %s', async (_, beats, code) => {
  const site = await siteWith('ada');
  const { log } = getIdentity(site.home, 'ada').files;
  const copy = join(site.home, 'copy');
  copyFileSync(log, copy);
  const operator = await callerOf(site);
  const server = await served(site.home, 'ada');
  for (const text of ['a', 'b']) expect((await operator.call('ada', ECHO, text)).verified).toBe(true);
  await server.close();
  expect((await verifyInHome(site.home, { path: copy })).ok).toBe(true);

  copyFileSync(copy, log);
  for (let beat = 0; beat < beats; beat++) await heartbeat(site, 'ada');
  expect((await verify(site, 'ada')).problem.code).toBe(code);
  await served(site.home, 'ada');
  const { verified } = await operator.call('ada', ECHO, 'c');
  expect([verified, site.warnings]).toEqual([false, [expect.stringContaining('rewritten or cut')]]);
  expect((await verify(site, 'ada')).ok).toBe(false);
});

test.each([
  ['left out', ({ growth, ...reply }) => reply],
  ['left out with the checkpoint', ({ answer, text }) => ({ answer, text })],
  ['spoilt', (reply) => ({ ...reply, growth: { ...reply.growth, root: reply.checkpoint.root } })],
  ['malformed', (reply) => ({ ...reply, growth: { root: 1, hashes: 'x' } })],
])('a proof of growth that is %s leaves a call unverified, and accuses nobody', async (_, spoil) => {
  const site = await siteWith('ada');
  const operator = await callerOf(site);
  const honest = a2aTransport((await served(site.home, 'ada')).url);
  await operator.call('ada', ECHO, 'a');
  const transport = async (...sent) => spoil(await honest(...sent));
  expect((await operator.call('ada', ECHO, 'b', { transport })).verified).toBe(false);
  expect((await operator.call('ada', ECHO, 'c')).verified).toBe(true);
  expect(site.warnings).toEqual([expect.stringContaining('no valid proof')]);
});

test("another vacant's logbook does not pass for this one's", async () => {
  const site = await siteWith('ada', 'bob');
  copyFileSync(getIdentity(site.home, 'bob').files.log, getIdentity(site.home, 'ada').files.log);
  expect((await verify(site, 'ada')).problem.code).toBe('wrong_sealer');
  expect(await refusal(readWorld(site))).toBe('wrong_sealer');
});

test('a review or a vouch that missed the registry reaches it when it is given again', async () => {
  const site = await siteWith('ada');
  await served(site.home, 'ada');
  await (await callerOf(site)).call('ada', ECHO, 'a');
  const registry = closedLater(new LocalRegistry(temporaryFolder()));
  const server = closedLater(createServer((request) => request.destroy()));
  const shared = { ...site, registry: `http://127.0.0.1:${await listenOnLoopback(server)}` };
  const both = async (factual) => [
    await refusal(review(shared, 'ada', { scores: { factual }, adopted: true })),
    await refusal(attest(shared, 'ada')),
  ];
  expect(await both(0.9)).toEqual(['registry_not_told', 'registry_not_told']);
  server.removeAllListeners('request').on(
    'request',
    registryRoutes(registry, () => {}),
  );
  expect(await both(0.1)).toEqual(['already_reported', 'accepted']);
  expect(await both(0.9)).toEqual(['accepted', 'already_attested']);
  expect(await both(0.9)).toEqual(['already_reported', 'already_attested']);
  const reviews = (await registry.entries()).filter(({ event }) => event.type === 'review.given');
  expect(reviews).toMatchObject([{ event: { scores: { factual: 0.9 } } }]);
});
