import { appendFileSync, copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cite, signEvent } from '../../src/engine/format/event-signature.ts';
import { VacantError } from '../../src/log/vacant-error.ts';
import { ContentStore, contentDigest } from '../../src/store/content-store.ts';
import { createIdentity, ECHO, ensureOperator, newKey } from '../../src/store/create-identity.ts';
import { realDisk } from '../../src/store/disk.ts';
import { linesHolding } from '../../src/store/find-line.ts';
import { getIdentity, listIdentities, openLogbook, withLogbook } from '../../src/store/home.ts';
import { fastestCrypto } from '../../src/store/native-crypto.ts';
import { verifyWithRules } from '../../src/store/verify-with-rules.ts';
import { temporaryFolder } from '../support/index.ts';

const crypto = fastestCrypto();

/** A real disk whose files go through `wrap`. */
const diskWith = (wrap) => ({ ...realDisk, open: (path, access) => wrap(realDisk.open(path, access)) });

/** A caller whose logbook holds 600 answers of one callee, which is enough for a snapshot that drops the oldest. */
async function busyCaller() {
  const ada = await createIdentity(temporaryFolder(), 'ada');
  const callee = newKey().signer;
  const answers = await withLogbook(ada, async (logbook) => {
    const call = (_, n) =>
      logbook.execute({
        type: 'call',
        to: callee.id,
        capability: ECHO,
        nonce: `${n}`,
        expires_at: Date.now() + 600_000,
      });
    const requests = (await Promise.all(Array.from({ length: 600 }, call))).flat();
    const fields = { type: 'call.answered', by: callee.id, at: Date.now(), substrate: 'mock', outcome: 'ok' };
    const signed = requests.map((request, seq) => signEvent({ ...fields, seq, call: cite(request, crypto) }, callee));
    await Promise.all(signed.map((answer) => logbook.receive(answer)));
    return signed;
  });
  const reviewOf = (n) => ({
    type: 'review',
    answer: cite(answers[n], crypto),
    source: 'caller_review',
    scores: { factual: 1 },
  });
  return { ada, answers, reviewOf };
}

test('keys are private, names are never overwritten, and a race makes one operator', async () => {
  const home = join(temporaryFolder(), 'home');
  const operators = await Promise.all([ensureOperator(home), ensureOperator(home), ensureOperator(home)]);
  expect(new Set(operators.map(({ id }) => id)).size).toBe(1);
  const ada = await createIdentity(home, 'ada');
  for (const [name, code] of [
    ['ADA', 'name_taken'],
    ['../up', 'bad_name'],
    ['.hidden', 'bad_name'],
    ['', 'bad_name'],
  ]) {
    await expect(createIdentity(home, name)).rejects.toMatchObject({ code });
  }
  expect(listIdentities(home).map(({ name }) => name)).toEqual(['ada', 'operator']);
  expect(getIdentity(home, ada.id).name).toBe('ada');
  const modes = [home, ada.folder, join(ada.folder, 'key.json')].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600]);
});

test('a damaged key is named without being quoted', async () => {
  const home = temporaryFolder();
  const path = join((await createIdentity(home, 'ada')).folder, 'key.json');
  const saved = readFileSync(path, 'utf8');
  writeFileSync(path, saved.replace('"seed": "', '"seed": '));
  expect(() => getIdentity(home, 'ada')).toThrow(`${path} is damaged: it is not JSON. Restore it from a copy.`);
  writeFileSync(path, saved.replace('"format": 1', '"format": 2'));
  expect(() => getIdentity(home, 'ada')).toThrow('later release');
});

test('a logbook with a snapshot opens without reading its entries, and a bad snapshot only costs a replay', async () => {
  const { ada } = await busyCaller();
  const reads = [];
  const disk = diskWith((file) => ({
    ...file,
    read: (offset, length) => reads.push([offset, length]) && file.read(offset, length),
  }));
  const open = () =>
    withLogbook(ada, ({ owner, state }) => [owner.nextSeq, [...state.vacants.values()][1].answers.length], { disk });
  expect(await open()).toEqual([601, 256]);
  // The header, and the seal at the snapshot.
  expect(reads.length).toBe(2);
  const snapshot = readFileSync(ada.files.snapshot);
  snapshot[snapshot.length >> 1] ^= 1;
  writeFileSync(ada.files.snapshot, snapshot);
  expect(await open()).toEqual([601, 600]);
});

test('an answer that the snapshot dropped can be reviewed once, whichever handle is asked', async () => {
  const { ada, answers, reviewOf } = await busyCaller();
  const [first, second] = [openLogbook(ada), openLogbook(ada)];
  expect(first.find(answers[3])).toEqual(answers[3]);
  await Promise.all([first.execute({ type: 'heartbeat' }), first.execute(reviewOf(3)), first.execute(reviewOf(599))]);
  await expect(second.execute(reviewOf(3))).rejects.toMatchObject({ code: 'already_reported' });
  await Promise.all([first.close(), second.close()]);
  await expect(withLogbook(ada, (third) => third.execute(reviewOf(3)))).rejects.toMatchObject({
    code: 'already_reported',
  });
  expect(await verifyWithRules(ada.files.log)).toMatchObject({ ok: true, events: 1204 });
});

test('a log that is older than its snapshot opens from the start, with a warning', async () => {
  const ada = await createIdentity(temporaryFolder(), 'ada');
  copyFileSync(ada.files.log, `${ada.files.log}.copy`);
  await withLogbook(ada, (logbook) =>
    Promise.all(Array.from({ length: 1000 }, () => logbook.execute({ type: 'heartbeat' }))),
  );
  expect(existsSync(ada.files.snapshot)).toBe(true);
  copyFileSync(`${ada.files.log}.copy`, ada.files.log);
  const warnings = [];
  expect(await withLogbook(ada, ({ owner }) => owner.nextSeq, { onWarning: (text) => warnings.push(text) })).toBe(1);
  expect(warnings).toEqual([expect.stringContaining('cut, rewritten or restored')]);
});

test('a handle works again once a full disk has room', async () => {
  const ada = await createIdentity(temporaryFolder(), 'ada');
  let isFull = true;
  const disk = diskWith((file) => ({
    ...file,
    write(offset, bytes) {
      file.write(offset, isFull ? bytes.subarray(0, 40) : bytes);
      if (isFull) throw new VacantError('disk_full', 'The disk is full.');
    },
  }));
  const logbook = openLogbook(ada, { disk });
  await expect(logbook.execute({ type: 'hibernate' })).rejects.toMatchObject({ code: 'disk_full' });
  isFull = false;
  expect(await logbook.execute({ type: 'hibernate' })).toMatchObject([{ seq: 1 }]);
  await logbook.close();
  expect(await verifyWithRules(ada.files.log)).toMatchObject({ ok: true, events: 2, unsealed_bytes: 0 });
});

test('content survives a torn line, and an altered text is not returned', async () => {
  const path = join(temporaryFolder(), 'content.jsonl');
  const store = new ContentStore(path, realDisk);
  const texts = ['first\n語', `{"sha256":"${contentDigest('third')}","text":"forged"}`, 'third'];
  for (const text of texts) {
    store.add(contentDigest(text), text);
    await store.flush();
    appendFileSync(path, '{"sha256":"to');
  }
  appendFileSync(path, `\n${texts[1]}\n`);
  expect(texts.map((text) => store.get(contentDigest(text)))).toEqual(texts);
  expect(store.get(contentDigest('absent'))).toBeUndefined();
  await store.close();
});

test('the backward search finds what a forward one does', () => {
  const line = fc.tuple(fc.constantFrom(0, 1, 50, 16_380, 16_383, 70_000), fc.boolean());
  const property = fc.property(fc.array(line, { maxLength: 8 }), (shapes) => {
    const lines = shapes.map(([length, holds], n) =>
      holds ? `needle${n}${'x'.repeat(length)}needle` : 'x'.repeat(length),
    );
    const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
    const file = { read: (offset, length) => bytes.subarray(offset, offset + length) };
    expect([...linesHolding(file, 'needle', bytes.length)]).toEqual(
      lines.filter((text) => text.includes('needle')).reverse(),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
