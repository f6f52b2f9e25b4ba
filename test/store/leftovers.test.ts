import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { removeLeftovers } from '../../src/store/leftovers.ts';
import { openRunWriter } from '../../src/store/run-writer.ts';

test('removes a long idle partial file, and keeps a live one and other old files', () => {
  const folder = mkdtempSync(join(tmpdir(), 'vacant-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const killed = openRunWriter(folder, 'killed.jsonl');
  writeFileSync(join(folder, '.notes.partial'), '');
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 1, 1);
  const live = openRunWriter(folder, 'live.jsonl');
  removeLeftovers(folder);
  live.commit();
  expect(readdirSync(folder).sort()).toEqual(['.notes.partial', 'live.jsonl']);
  killed.abandon();
});
