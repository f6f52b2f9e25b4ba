import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { signReceipt, verifyReceipt } from '../../src/gate/receipt/receipt.ts';
import { readLog } from '../../src/store/follow-log.ts';
import { listIdentities, loadSigner, withLogbook } from '../../src/store/home.ts';
import { fastestCrypto } from '../../src/store/native-crypto.ts';
import { verifyWithRules } from '../../src/store/verify-with-rules.ts';
import { runVacant } from '../support/index.ts';
import { copySamples, LOGS, READERS, SAMPLES, samplePaths } from './samples.ts';

const rewrite = (path, pattern, text) => writeFileSync(path, readFileSync(path, 'utf8').replace(pattern, text));

test('the samples hold every kind of log, and name no folder of the machine that wrote them', () => {
  expect(LOGS).toHaveLength(9);
  for (const path of samplePaths.map((name) => join(SAMPLES, name)).filter((path) => statSync(path).isFile())) {
    expect(readFileSync(path, 'utf8'), path).not.toMatch(/\/(tmp|home|root|work|usr|opt|Users)\//);
  }
});

test.each(LOGS)('%s opens whole', async (name) => {
  const path = join(SAMPLES, name);
  const events = readFileSync(path, 'utf8').match(/^(?!.*"type":"(log|run)\.).+$/gm).length;
  expect(await verifyWithRules(path)).toMatchObject({ ok: true, events, unsealed_bytes: 0 });
});

test('stored keys still write to their logbooks', async () => {
  const identities = listIdentities(copySamples().home);
  expect(identities.map(({ name }) => name)).toEqual(['alice', 'demo-agent', 'operator']);
  for (const identity of identities) {
    const before = await verifyWithRules(identity.files.log);
    await withLogbook(identity, (logbook) => logbook.execute({ type: 'hibernate' }));
    const after = await verifyWithRules(identity.files.log, { checkpoint: before });
    expect(after).toMatchObject({ ok: true, events: before.events + 1 });
  }
});

test('the command replays a stored run, and reads a stored gate run with its receipt', async () => {
  const { folder, home, run } = copySamples();
  const vacant = async (...args) => (await runVacant(args, { cwd: folder, env: { VACANT_HOME: home } })).json();
  const [each, seals] = [await vacant('replay', 'each.jsonl'), await vacant('replay', 'seals.jsonl')];
  expect(each.metrics.ring_inflation).toBeTypeOf('number');
  expect(seals.metrics).toEqual(each.metrics);
  expect(await vacant('verify', run.file('receipt.json'))).toMatchObject({ ok: true, checked: { log: true } });
  expect(await vacant('show', run.id)).toMatchObject({ verdict: 'delivered', requests_seen: 2 });
});

test.each(READERS)('the stored %s opens, and a newer one is refused by name', async (name) => {
  const [path, read] = copySamples().readers[name];
  expect(await read()).toBeDefined();
  rewrite(path, /("(?:format|version)": ?)1/g, '$12');
  await expect(async () => read()).rejects.toMatchObject({
    code: 'newer_format',
    message: expect.stringContaining(path),
  });
});

test.each([...LOGS.map((name) => [name, 'format']), ['each.jsonl', 'rules_version'], ['seals.jsonl', 'rules_version']])(
  '%s with a newer %s is refused by name',
  async (name, field) => {
    const path = join(copySamples().folder, name);
    rewrite(path, `"${field}":1`, `"${field}":2`);
    expect((await verifyWithRules(path)).problem).toMatchObject({ code: 'newer_format', line: 1 });
    expect(() => [...readLog(path)]).toThrow(/^(?!.*damaged).*upgrade vacant-network/);
  },
);

test('a receipt of a newer type is refused by name, though its signature is good', () => {
  const { run, operator } = copySamples();
  const check = (text) => verifyReceipt(text, [operator.id], fastestCrypto());
  const { statement } = check(readFileSync(run.file('receipt.json'), 'utf8'));
  const newer = { ...statement, predicateType: statement.predicateType.replace(/1$/, '2') };
  expect(check(signReceipt(newer, loadSigner(operator))).problem.code).toBe('unknown_format');
});
