import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LINE } from '../../src/engine/format/shapes.ts';
import { verifyLog } from '../../src/store/verify-log.ts';
import { recordRun } from '../engine/format/sample-run.ts';
import { checkout, runVacant, temporaryFolder } from '../support/index.ts';

const formatPage = readFileSync(join(checkout, 'docs/log-format.md'), 'utf8');
/** Written by the first release, so it also shows that stored logs still open. */
const documentedLog = () => formatPage.match(/```jsonl\n([^`]+)/)[1];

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

test('`vacant verify --checkpoint` catches a live log cut back to an earlier seal', async () => {
  const folder = temporaryFolder();
  const [path, saved] = [join(folder, 'log'), join(folder, 'saved.json')];
  const lines = documentedLog().split(/(?<=\n)/);
  writeFileSync(path, lines.join(''));
  writeFileSync(saved, (await runVacant(['verify', path])).stdout);
  const against = (checkpoint) => runVacant(['verify', path, '--checkpoint', checkpoint]);
  expect((await against(saved)).json()).toMatchObject({ ok: true, events: 1, checked: { checkpoint: true } });
  writeFileSync(path, lines.slice(0, 2).join(''));
  const cut = await against(saved);
  expect([cut.code, cut.json().problem.code]).toEqual([1, 'log_cut']);
  expect(await against(path)).toMatchObject({ code: 2, stderr: expect.stringContaining('is not a checkpoint') });
});

test('the format page lists every type and field', () => {
  for (const [type, { fields }] of LINE.variants) {
    expect(formatPage).toContain(`\`${type}\``);
    for (const { name } of fields) expect(formatPage, type).toMatch(new RegExp(`\`${name}\\??\``));
  }
});
