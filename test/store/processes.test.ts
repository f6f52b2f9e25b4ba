import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { checkout, requireTool, run, start, temporaryFolder, vacantCommand } from '../support/index.ts';
import { appendBeats, expectSound, liveLogOf, seqsOf, upTo } from './sample-log.ts';

// Inside the checkout, where the bundle finds the native packages.
const built = join(checkout, '.cache/store-test');
beforeAll(() => bundle({ writer: 'test/store/writer.ts' }, built));

const writer = (path, count) => [process.execPath, join(built, 'writer.js'), path, String(count)];
const acknowledged = (results) => results.flatMap(({ stdout }) => stdout.match(/\d+/g) ?? []).map(Number);
const onDisk = (mounts, command) => [requireTool('bwrap'), '--dev-bind', '/', '/', ...mounts, ...command];

test('four processes append to one log, while a reader sees sealed entries only', async () => {
  const path = await liveLogOf(0);
  let results = [];
  Promise.all(upTo(4).map(() => run(writer(path, 60)))).then((finished) => {
    results = finished;
  });
  while (results.length === 0) {
    const seqs = seqsOf(path);
    expect(seqs).toEqual(upTo(seqs.length));
    await setImmediate();
  }
  expect(results.map(({ stderr }) => stderr).join('')).toBe('');
  expect(acknowledged(results).sort((a, b) => a - b)).toEqual(upTo(240));
  await expectSound(path, 240);
});

test('killing writers loses nothing acknowledged and leaves no lock', async () => {
  const path = await liveLogOf(0);
  const killed = async (after) => {
    const { child, waitFor, finished } = start(writer(path, 1e6));
    await waitFor(new RegExp(`(\\d+\\n){${after}}`));
    child.kill('SIGKILL');
    return finished;
  };
  const results = [];
  for (const round of upTo(3)) results.push(...(await Promise.all([1, 5, 12].map((after) => killed(after + round)))));
  const seqs = acknowledged(results);
  await appendBeats(path, 1);
  const events = seqsOf(path).length;
  // A lost entry's seq would have been given out again.
  expect(new Set(seqs).size).toBe(seqs.length);
  expect(Math.max(...seqs)).toBeLessThan(events - 1);
  await expectSound(path, events);
});

test('on a full disk an append fails by name, and the log goes on once there is room', async () => {
  const path = await liveLogOf(1);
  const disk = temporaryFolder();
  const script = `cp "$0" ${disk}/log; "$@"; cp ${disk}/log "$0"`;
  const result = await run(
    onDisk(['--size', '16384', '--tmpfs', disk], ['sh', '-c', script, path, ...writer(`${disk}/log`, 1000)]),
  );
  expect(result.stderr).toMatch(/^disk_full: Cannot write .*the disk is full/);
  expect(statSync(path).size).toBe(16384);
  expect(await appendBeats(path, 1)).toHaveLength(1);
  await expectSound(path, acknowledged([result]).length + 2);
});

test('on a read-only disk a writer is refused by name', async () => {
  const path = await liveLogOf(1);
  const { stderr } = await run(onDisk(['--ro-bind', dirname(path), dirname(path)], writer(path, 1)));
  expect(stderr).toContain('the disk is read-only');
  await expectSound(path, 1);
});

test('a run that cannot be written gives one message, and leaves the earlier log as it was', async () => {
  const folder = temporaryFolder();
  const demo = vacantCommand(['demo', 'adversarial', '--var', folder]);
  const { path } = (await run(demo)).json().log;
  const before = readFileSync(path);
  const cramped = await run(
    onDisk(['--size', '16384', '--tmpfs', folder], ['sh', '-c', '"$@"; ls -A "$0"', folder, ...demo]),
  );
  expect(cramped).toMatchObject({ stdout: '', stderr: expect.stringMatching(/^.*the disk is full.*\n$/) });
  const readOnly = await run(onDisk(['--ro-bind', folder, folder], demo));
  expect(readOnly).toMatchObject({ code: 1, stderr: expect.stringMatching(/^.*read-only.*\n$/) });
  const limited = await run(['sh', '-c', 'ulimit -f 64; exec "$@"', 'sh', ...demo]);
  expect(limited).toMatchObject({ code: 1, stderr: expect.stringContaining('size limit') });
  expect(readdirSync(folder)).toHaveLength(1);
  expect(readFileSync(path).equals(before)).toBe(true);
});
