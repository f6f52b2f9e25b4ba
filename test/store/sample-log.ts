import { join } from 'node:path';
import { expect } from 'vitest';
import { readLog } from '../../src/store/follow-log.ts';
import { createLiveLog } from '../../src/store/live-log.ts';
import { verifyLog } from '../../src/store/verify-log.ts';
import { sealer } from '../engine/format/sample-run.ts';
import { temporaryFolder } from '../support/index.ts';
import { openBeating } from './beating.ts';

/** A live log with one heartbeat in each block after the first. */
export async function liveLogOf(beats) {
  const path = join(temporaryFolder(), 'logbook.jsonl');
  createLiveLog(path, { origin: 'test/logbook', sealer });
  await appendBeats(path, beats);
  return path;
}

export async function appendBeats(path, count, options?) {
  const { log, beat, recoveries } = openBeating(path, options);
  try {
    for (let made = 0; made < count; made++) await beat();
  } finally {
    await log.close();
  }
  return recoveries;
}

export const upTo = (count) => Array.from({ length: count }, (_, index) => index);
export const seqsOf = (path) => Array.from(readLog(path), ({ entry }) => entry.seq);

export async function expectSound(path, events) {
  expect(await verifyLog(path)).toMatchObject({ ok: true, events, unsealed_bytes: 0 });
  expect(seqsOf(path)).toEqual(upTo(events));
}
