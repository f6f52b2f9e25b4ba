import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkConsistencyProof, checkInclusionProof } from '../../src/engine/format/log-proof.ts';
import { realDisk } from '../../src/store/disk.ts';
import { followLog } from '../../src/store/follow-log.ts';
import { createLiveLog } from '../../src/store/live-log.ts';
import { proveConsistency, proveInclusion } from '../../src/store/prove-log.ts';
import { verifyLog } from '../../src/store/verify-log.ts';
import { crypto, recordRun, sealer, signerNamed } from '../engine/format/sample-run.ts';
import { heartbeat, openBeating } from './beating.ts';
import { appendBeats, expectSound, liveLogOf, seqsOf, upTo } from './sample-log.ts';

/** The real disk, with the file methods that `change` gives. */
const diskWith = (change) => ({
  ...realDisk,
  open(path, access) {
    const file = realDisk.open(path, access);
    return { ...file, ...change(file) };
  },
});

const codeOf = (code) => expect.objectContaining({ code });

test('appends that wait together share a seal, are synced before they resolve, and fail alone', async () => {
  const path = await liveLogOf(0);
  let synced = 0;
  const disk = diskWith((file) => ({ sync: () => file.sync().then(() => synced++) }));
  const { log, beat } = openBeating(path, { disk });
  const outcomes = await Promise.allSettled([
    beat().then(() => synced),
    log.append(() => JSON.parse('{')),
    log.append(() => [heartbeat(1), { ...heartbeat(2), sig: undefined }]),
    log.append(() => [{ ...heartbeat(1), at: -1 }]),
    beat(),
  ]);
  await log.close();
  expect(outcomes.map(({ value, reason }) => value ?? reason.code ?? reason.name)).toEqual([
    1,
    'SyntaxError',
    'signature_missing',
    'wrong_type',
    1,
  ]);
  await expectSound(path, 2);
  expect((await verifyLog(path)).blocks).toBe(2);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await expect(beat()).rejects.toEqual(codeOf('log_closed'));
});

test('a whole record and half of one, cut inside a character, are set aside and reported', async () => {
  const path = await liveLogOf(1);
  const byte_offset = statSync(path).size;
  const whole = readFileSync(path, 'utf8').split('\n')[2];
  const torn = Buffer.from(`${whole}\n{"at":1,"label":"翻`).subarray(0, -1);
  appendFileSync(path, torn);
  expect(await verifyLog(path)).toMatchObject({ ok: true, events: 1, unsealed_bytes: torn.length });
  expect(seqsOf(path)).toEqual([0]);
  const recoveries = await appendBeats(path, 1);
  expect(recoveries).toMatchObject([{ byte_offset, bytes: torn.length }]);
  expect(readFileSync(recoveries[0].path)).toEqual(torn);
  await expectSound(path, 2);
});

test('a commit cut at any byte is recovered from', async () => {
  const path = await liveLogOf(1);
  const start = statSync(path).size;
  await appendBeats(path, 1);
  const bytes = readFileSync(path);
  const disk = { ...diskWith(() => ({ sync: async () => {} })), create() {} };
  for (let cut = start + 1; cut < bytes.length; cut++) {
    writeFileSync(path, bytes.subarray(0, cut));
    expect(await appendBeats(path, 1, { disk })).toMatchObject([{ bytes: cut - start }]);
    expect(readFileSync(path).equals(bytes)).toBe(true);
  }
});

test('a changed byte in the last commit is never taken for a torn tail', async () => {
  const path = await liveLogOf(2);
  const bytes = readFileSync(path);
  for (let at = bytes.lastIndexOf('{"at"'); at < bytes.length; at++) {
    for (const byte of [bytes[at] ^ 1, 0x0a]) {
      if (byte === bytes[at]) continue;
      const damaged = bytes.with(at, byte);
      writeFileSync(path, damaged);
      expect(() => openBeating(path), `byte ${at} to ${byte}`).toThrow(/is damaged at line/);
    }
  }
});

test('after a failed write nothing is acknowledged, and the next writer goes on', async () => {
  const path = await liveLogOf(1);
  const disk = diskWith((file) => ({
    write(offset, bytes) {
      file.write(offset, bytes.subarray(0, 99));
      throw new Error('no space');
    },
  }));
  const { log, beat } = openBeating(path, { disk });
  await expect(beat()).rejects.toThrow('no space');
  await expect(beat()).rejects.toThrow('no space');
  await log.close();
  expect(await appendBeats(path, 1)).toMatchObject([{ bytes: 99 }]);
  await expectSound(path, 2);
});

test('a log is not overwritten, written with another key, or written once finished or deleted', async () => {
  const path = await liveLogOf(1);
  expect(() => createLiveLog(path, { origin: 'again', sealer })).toThrow(codeOf('already_exists'));
  expect(() => openBeating(path, { sealer: signerNamed('other') })).toThrow(codeOf('wrong_sealer'));
  await expectSound(path, 1);
  const { log, beat } = openBeating(path);
  rmSync(path);
  await expect(beat()).rejects.toEqual(codeOf('log_removed'));
  await log.close();
  writeFileSync(path, recordRun('each', 3).bytes);
  expect(() => openBeating(path)).toThrow(codeOf('derived_key'));
});

test('a saved position skips what came before, and fits no other log', async () => {
  const path = await liveLogOf(4);
  const { log } = openBeating(path);
  const from = JSON.parse(JSON.stringify(log.position()));
  await log.close();
  await appendBeats(path, 2, { from });
  await expectSound(path, 6);
  const shorter = await liveLogOf(2);
  expect(() => openBeating(shorter, { from })).toThrow(codeOf('stale_position'));
  expect(() => openBeating(path, { from: { ...from, frontier: from.frontier.toReversed() } })).toThrow(
    codeOf('stale_position'),
  );
});

test('a follower gets each entry once', async () => {
  const path = await liveLogOf(2);
  const stop = new AbortController();
  const seen = [];
  for await (const { entry, position } of followLog(path, { signal: stop.signal, poll_ms: 1 })) {
    seen.push(entry.seq);
    if (position === 2) await appendBeats(path, 3);
    if (position === 5) stop.abort();
  }
  expect(seen).toEqual(upTo(5));
});

test('proofs from a file check out, and altered ones do not', async () => {
  const path = await liveLogOf(6);
  for (const seq of upTo(6)) {
    const inclusion = proveInclusion(path, seq + 1);
    expect(checkInclusionProof(inclusion, sealer.id, crypto)).toEqual(heartbeat(seq));
    expect(checkInclusionProof(inclusion, signerNamed('other').id, crypto)).toBeUndefined();
    expect(
      checkInclusionProof({ ...inclusion, block: inclusion.block.replace('true', 'false') }, sealer.id, crypto),
    ).toBeUndefined();
    const growth = proveConsistency(path, seq + 1);
    expect(checkConsistencyProof(growth, sealer.id, crypto)).toBe(true);
    expect(checkConsistencyProof({ ...growth, hashes: growth.hashes.slice(1) }, sealer.id, crypto)).toBe(false);
  }
  for (const position of [0, 7, 1.5]) expect(() => proveInclusion(path, position)).toThrow(codeOf('out_of_range'));
  const run = recordRun('each', 3);
  writeFileSync(path, run.bytes);
  expect(checkInclusionProof(proveInclusion(path, 1), sealer.id, crypto)).toEqual(run.entries[0]);
});
