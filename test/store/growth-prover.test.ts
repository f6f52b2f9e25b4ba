import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newKey } from '../../src/store/create-identity.ts';
import { realDisk } from '../../src/store/disk.ts';
import { GrowthProver } from '../../src/store/growth-prover.ts';
import { createLiveLog, openLiveLog } from '../../src/store/live-log.ts';
import { proveConsistency } from '../../src/store/prove-log.ts';
import { liveVacant } from '../net/registry/live-vacant.ts';
import { temporaryFolder } from '../support/index.ts';

async function logOf(blocks) {
  const folder = temporaryFolder();
  const [path, marks] = [join(folder, 'log.jsonl'), join(folder, 'marks.bin')];
  const sealer = newKey().signer;
  createLiveLog(path, { origin: 'test', sealer });
  const warm = new GrowthProver(path, marks, realDisk);
  const disk = { open: (...how) => ({ ...realDisk.open(...how), async sync() {} }) };
  const log = openLiveLog(path, { sealer, disk, onEntry() {}, onBlock: (...block) => warm.note(...block) });
  const author = liveVacant();
  for (let block = 1; block < blocks; block++) {
    await log.append(() => [{ type: 'received', at: Date.now(), event: author.halo(block) }]);
  }
  await log.close();
  return { path, marks, warm };
}

function reference(path, blocks) {
  const { older, hashes } = proveConsistency(path, blocks);
  return { root: older.root, hashes };
}

test('proofs equal those of a full pass, from memory and from marks that are sound, missing or stale', async () => {
  const { path, marks, warm } = await logOf(200);
  const foreign = readFileSync((await logOf(200)).marks);
  for (const older of [1, 2, 3, 62, 63, 64, 65, 127, 128, 129, 191, 192, 199, 200]) {
    const expected = reference(path, older);
    expect(warm.prove(older, 200)).toEqual(expected);
    for (const prepare of [() => {}, () => rmSync(marks, { force: true }), () => writeFileSync(marks, foreign)]) {
      prepare();
      expect(new GrowthProver(path, marks, realDisk).prove(older, 200)).toEqual(expected);
    }
  }
});

test('a proof reads a small part of a long log, also once lost marks have been rebuilt', async () => {
  const { path, marks } = await logOf(4000);
  function shareRead() {
    let bytes = 0;
    const open = (...how) => {
      const file = realDisk.open(...how);
      const read = (offset, length) => {
        // Each opening looks at the header.
        if (offset > 0) bytes += length;
        return file.read(offset, length);
      };
      return { ...file, read };
    };
    expect(new GrowthProver(path, marks, { open }).prove(1020, 4000)).toEqual(reference(path, 1020));
    return bytes / statSync(path).size;
  }
  expect(shareRead()).toBeLessThan(0.15);
  rmSync(marks);
  expect(shareRead()).toBeGreaterThan(0.9);
  expect(shareRead()).toBeLessThan(0.15);
});
