import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listenOnLoopback } from '../../../src/net/listen-on-loopback.ts';
import { checkConsistency } from '../../../src/net/registry/consistency.ts';
import { LocalRegistry, sealerIn } from '../../../src/net/registry/local-registry.ts';
import { openRegistry } from '../../../src/net/registry/open-registry.ts';
import { RateLimit } from '../../../src/net/registry/rate-limit.ts';
import { registryRoutes } from '../../../src/net/registry/registry-routes.ts';
import { RemoteRegistry } from '../../../src/net/registry/remote-registry.ts';
import { readHomeWorld } from '../../../src/store/home-world.ts';
import { openLiveLog } from '../../../src/store/live-log.ts';
import { verifyWithRules } from '../../../src/store/verify-with-rules.ts';
import { temporaryFolder } from '../../support/index.ts';
import { liveVacant, reviewedCall } from './live-vacant.ts';

function local(folder = temporaryFolder()) {
  const registry = new LocalRegistry(folder);
  onTestFinished(() => registry.close());
  return registry;
}

/** `served.registry` can be swapped while the URL stays. */
async function serve(registry = local(), options = {}) {
  const served = { registry, url: '', paths: [], client: () => new RemoteRegistry(served.url, temporaryFolder()) };
  const server = createServer((request, response) => {
    served.paths.push(request.url);
    registryRoutes(served.registry, () => {}, options)(request, response);
  });
  served.url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  onTestFinished(() => server.close().closeAllConnections());
  return served;
}

const refusal = (code) => expect.objectContaining({ code });
const listed = async (registry, query) => (await registry.halos(query)).halos.map(({ by }) => by);

describe.each([
  ['embedded', async () => local()],
  ['over HTTP', async () => (await serve()).client()],
])('%s', (_, open) => {
  test('lists the latest halo of ACTIVE vacants alone', async () => {
    const registry = await open();
    const alice = liveVacant();
    await registry.submit([alice.born]);
    expect(await listed(registry)).toEqual([]);
    const [first, second] = [alice.halo(1), alice.halo(2)];
    await registry.submit([first, second]);
    expect(await registry.halos()).toEqual({ halos: [second], next: null });
    for (const [event, ids] of [
      [alice.sign({ type: 'vacant.hibernated' }), []],
      [alice.sign({ type: 'vacant.revived', drift: null }), [alice.id]],
      [alice.sign({ type: 'halo.withdrawn', version: 3 }), []],
      [second, []],
      [alice.halo(4), [alice.id]],
      [alice.sign({ type: 'vacant.sunk' }), []],
    ]) {
      await registry.submit([event]);
      expect(await listed(registry)).toEqual(ids);
    }
    await expect(registry.submit([alice.halo(5)])).rejects.toMatchObject({ code: 'sunk' });
    expect(await listed(registry)).toEqual([]);
  });

  test('refuses by name, and keeps nothing that follows a refusal', async () => {
    const registry = await open();
    const [alice, bob] = [liveVacant(), liveVacant()];
    const [old, halo] = [alice.halo(1), alice.halo(2)];
    expect(await registry.submit([halo, halo])).toMatchObject({ added: 1 });
    for (const [event, code] of [
      [old, 'bad_halo'],
      [{ ...alice.halo(3), capability_text: 'Changed' }, 'bad_signature'],
      [{ ...alice.halo(3), sig: undefined }, 'bad_signature'],
      [alice.halo(3, { seq: halo.seq }), 'conflicting_event'],
      [alice.halo(3, { at: 60_000 }), 'simulated_event'],
      [alice.halo(3, { at: Date.now() + 3_600_000 }), 'bad_time'],
      [reviewedCall(bob, alice)[2], 'no_such_answer'],
      [null, 'malformed_event'],
    ]) {
      await expect(registry.submit([event, bob.halo(1)])).rejects.toEqual(refusal(code));
    }
    expect((await registry.entries()).map(({ event }) => event)).toEqual([halo]);
  });

  test('a review of an old call reaches a reader, once', async () => {
    const registry = await open();
    const evidence = reviewedCall(liveVacant(), liveVacant(), Date.now() - 86_400_000);
    await registry.submit(evidence);
    expect(await registry.submit(evidence)).toMatchObject({ added: 0 });
    expect(readHomeWorld(temporaryFolder(), { others: await registry.entries() }).reviews).toBe(1);
  });

  test('an overtaken change of state does not keep out the halo behind it', async () => {
    const registry = await open();
    const alice = liveVacant();
    const hibernation = alice.sign({ type: 'vacant.hibernated' });
    await registry.submit([alice.sign({ type: 'vacant.revived', drift: null })]);
    expect(await registry.submit([hibernation, alice.halo(1)])).toMatchObject({ added: 1 });
    expect(await listed(registry)).toEqual([alice.id]);
  });

  test('pages through a capability', async () => {
    const registry = await open();
    const vacants = ['a&b', 'c', 'a&b', 'a&b', 'c'].map((capability) => liveVacant(capability));
    await registry.submit(vacants.map((vacant) => vacant.halo(1)));
    const first = await registry.halos({ capability: 'a&b', limit: 2 });
    expect(first.halos.map(({ by }) => by)).toEqual([vacants[0].id, vacants[2].id]);
    const second = await registry.halos({ capability: 'a&b', limit: 2, after: first.next });
    expect(second).toMatchObject({ halos: [{ by: vacants[3].id }], next: null });
    expect(await listed(registry, { id: vacants[1].id })).toEqual([vacants[1].id]);
    expect(await listed(registry, { id: liveVacant().id })).toEqual([]);
    await expect(registry.halos({ limit: 0 })).rejects.toEqual(refusal('value_out_of_range'));
  });
});

test('handles on one folder see each other, and the log verifies', async () => {
  const home = temporaryFolder();
  const [a, b] = [await openRegistry({ home }), await openRegistry({ home })];
  await Promise.all([a.submit([liveVacant().halo(1)]), b.submit([liveVacant().halo(1)])]);
  expect(await listed(a)).toHaveLength(2);
  await Promise.all([a.close(), b.close()]);
  expect(await verifyWithRules(join(home, 'registry/registry.jsonl'))).toMatchObject({ ok: true, events: 2 });
});

test('a reader notices a log that was cut, rewritten or replaced', async () => {
  const [folder, copy] = [temporaryFolder(), temporaryFolder()];
  const served = await serve(local(folder));
  cpSync(folder, copy, { recursive: true });
  const reader = served.client();
  await reader.submit([liveVacant().halo(1)]);
  expect(await reader.entries()).toHaveLength(1);
  served.registry = local(copy);
  await expect(reader.entries()).rejects.toEqual(refusal('log_cut'));
  await reader.submit([liveVacant().halo(1)]);
  await expect(reader.entries()).rejects.toEqual(refusal('log_rewritten'));
  served.registry = local();
  await expect(reader.entries()).rejects.toEqual(refusal('other_origin'));
});

test('a reader fetches only what is new, and mends a copy that is damaged or gone', async () => {
  const { url, paths, registry } = await serve();
  const folder = temporaryFolder();
  const read = async () => {
    paths.length = 0;
    expect(await new RemoteRegistry(url, folder).entries()).toEqual(await registry.entries());
    return paths.map((path) => registry.sealedBytes() - Number(path.split('=')[1]));
  };
  await registry.submit(Array.from({ length: 50 }, () => liveVacant().halo(1)));
  expect(await read()).toEqual([registry.sealedBytes()]);
  const [oneSeal, ...more] = await read();
  expect([oneSeal < 256, more]).toEqual([true, []]);
  const before = registry.sealedBytes();
  await registry.submit([liveVacant().halo(1)]);
  expect(await read()).toEqual([oneSeal + registry.sealedBytes() - before]);

  const copy = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.jsonl')),
  );
  writeFileSync(copy, readFileSync(copy, 'utf8').replace('Echoes', 'Forged'));
  expect(await read()).toEqual([oneSeal, registry.sealedBytes()]);
  rmSync(copy);
  expect(await read()).toEqual([registry.sealedBytes()]);
  expect(await read()).toEqual([oneSeal]);
});

test('an address that has used its allowance is told to wait, and a client does', async () => {
  let now = 0;
  const limit = new RateLimit(1, () => now);
  const { url, client } = await serve(local(), { limit });
  await client().submit(Array.from({ length: 98 }, () => liveVacant().halo(1)));
  expect((await fetch(`${url}/v1/halos`)).status).toBe(200);
  const refused = await fetch(`${url}/v1/halos`);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '1']);
  expect(limit.waitFor('another')).toBe(0);
  const waitFor = limit.waitFor.bind(limit);
  limit.waitFor = (address) => {
    const seconds = waitFor(address);
    now += 1000;
    return seconds;
  };
  expect(await listed(client())).toHaveLength(98);
  limit.charge('127.0.0.1', 1000);
  await expect(client().halos()).rejects.toEqual(refusal('rate_limited'));
});

test.each([
  [{ host: 'rebound.example' }, {}, 403],
  [{ origin: 'https://page.example' }, { isWide: true }, 403],
  [{ host: 'book.example' }, { publicUrl: 'https://book.example/' }, 200],
  [{ host: 'book.example' }, { isWide: true }, 200],
])('a request with %o to a registry with %o gets %i', async (headers, options, status) => {
  const { url } = await serve(local(), options);
  expect((await new Promise((resolve) => get(`${url}/v1/log`, { headers }, resolve))).statusCode).toBe(status);
});

test('a reader refuses a forged halo that the registry has sealed', async () => {
  const folder = temporaryFolder();
  const served = await serve(local(folder));
  const reader = served.client();
  await reader.submit([liveVacant().halo(1)]);
  await reader.entries();
  const log = openLiveLog(served.registry.path, { sealer: sealerIn(folder), onEntry() {}, onRecovery() {} });
  const event = { ...liveVacant().halo(1), endpoint: 'http://localhost:1' };
  await log.append(() => [{ type: 'received', at: Date.now(), event }]);
  await log.close();
  await expect(reader.halos()).rejects.toEqual(refusal('bad_listing'));
  await expect(reader.entries()).rejects.toEqual(refusal('bad_signature'));
});

test('bad requests get a named error, and the server carries on', async () => {
  const { url, client } = await serve();
  for (const [path, body, status, code] of [
    ['/v1/events', '{', 400, 'bad_submission'],
    ['/v1/events', '{"events":[]}', 400, 'bad_submission'],
    ['/v1/events', ' '.repeat(4 * 1024 * 1024 + 1), 413, 'request_too_large'],
    ['/elsewhere', '{}', 404, 'no_such_route'],
  ]) {
    const response = await fetch(url + path, { method: 'POST', body });
    expect([response.status, (await response.json()).error.code]).toEqual([status, code]);
  }
  expect(await listed(client())).toEqual([]);
  await expect(new RemoteRegistry(`${url}/x`, '').halos()).rejects.toEqual(refusal('not_a_registry'));
  expect(() => new RemoteRegistry('localhost:8600', '')).toThrow(refusal('bad_url'));
});

describe('50 concurrent halo writers', () => {
  test('leave a served registry consistent', async () => {
    expect(await checkConsistency((await serve()).client)).toEqual({ share: 1, writers: 50, writes: 200 });
  });

  test('leave an embedded registry consistent, each with its own handle', async () => {
    const folder = temporaryFolder();
    expect((await checkConsistency(() => new LocalRegistry(folder), 50, 2)).share).toBe(1);
  });

  test.each([
    [2, 199 / 200],
    [4, 196 / 200],
  ])('fail the check when version %i of one is acknowledged and dropped', async (version, share) => {
    const registry = local();
    const submit = registry.submit.bind(registry);
    let dropped = false;
    registry.submit = async (events) => {
      if (dropped || events[0].version !== version) return submit(events);
      dropped = true;
      return { added: 1, checkpoint: {} };
    };
    expect((await checkConsistency((await serve(registry)).client)).share).toBe(share);
  });
});
