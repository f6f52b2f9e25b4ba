import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verifyLog } from '../../src/store/verify-log.ts';
import { recordRun } from '../engine/format/sample-run.ts';
import { temporaryFolder } from '../support/index.ts';

test('threads give the same report as one, and name the same changed line', async () => {
  const path = join(temporaryFolder(), 'run.jsonl');
  const { bytes, root } = recordRun('each', 9000);
  writeFileSync(path, bytes);
  expect(await verifyLog(path, { workers: 3 })).toMatchObject({ ok: true, events: 9000, blocks: 3, root });
  const lines = bytes.toString().split('\n');
  writeFileSync(path, lines.with(7000, lines[7000].replace('"at":1', '"at":2')).join('\n'));
  const report = await verifyLog(path, { workers: 3 });
  expect(report.problem).toMatchObject({ code: 'bad_signature', line: 7001 });
  expect(await verifyLog(path, { workers: 1 })).toEqual(report);
});

test('what is not a log is named', async () => {
  const folder = temporaryFolder();
  const path = join(folder, 'file');
  await expect(verifyLog(path)).rejects.toMatchObject({ code: 'not_found' });
  await expect(verifyLog(folder)).rejects.toMatchObject({ code: 'not_a_file' });
  for (const [content, code] of [
    ['', 'not_a_log'],
    ['a,b\n1,2\n', 'not_json'],
    ['{"type":"x"}\n', 'unknown_type'],
  ]) {
    writeFileSync(path, content);
    expect((await verifyLog(path)).problem).toMatchObject({ code, line: 1 });
  }
});
