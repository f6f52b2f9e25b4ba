import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { auditLog } from '../../src/engine/format/audit-log.ts';
import { fastestCrypto } from '../../src/store/native-crypto.ts';
import { checkout, run } from '../support/index.ts';
import { killRepeatedly } from './kills.ts';
import { bornVacant } from './machine.ts';
import { simulate } from './simulation.ts';

// Inside the checkout, where a bundle finds the native packages.
const built = join(checkout, '.cache/faults-test');

test('a quick batch of seeds passes, and meets every kind of fault', async () => {
  const tally = {};
  for (let seed = 1; seed <= 100; seed++) await simulate(seed, tally);
  const kinds = ['torn write', 'write to a full disk', 'failed sync', 'unsynced at a power cut', 'kill', 'snapshot'];
  kinds.push('message dropped', 'message repeated', 'message late', 'answer given again', 'call answered');
  for (const kind of kinds) expect(tally[kind], kind).toBeGreaterThan(10);
});

test("a power cut that leaves a zero for a seal's newline is a torn write, not damage", async () => {
  const { log } = await bornVacant('alice');
  const endingIn = (tail) => auditLog([Buffer.concat([log.subarray(0, -1), Buffer.from(tail)])], fastestCrypto());
  for (const tail of ['\0', '\0\0\0']) expect(await endingIn(tail)).toMatchObject({ ok: true, events: 0 });
  for (const tail of [' ', '\0x', '\0\n']) expect((await endingIn(tail)).ok).toBe(false);
});

test('a seed always takes the same steps', async () => {
  for (const seed of [1, 2, 3]) expect(await simulate(seed)).toEqual(await simulate(seed));
  expect(await simulate(1)).not.toEqual(await simulate(2));
});

test.each([
  ["the log's sync", 'live-log.ts', /if \(extent.bytes > this.#syncedBytes\) await this.#file.sync\(\);/, '', 'lost'],
  ["the texts' sync", 'content-store.ts', /await file.sync\(\);/, '', 'lost'],
  ['the duplicate check', 'call-book.ts', /return earlierAnswer\(.*\);/, 'return undefined;', 'twice'],
])('with %s removed from the source, a seed fails and can be replayed', async (_, file, code, replacement, fault) => {
  const outfile = join(built, `without-${file}.js`);
  function mutate({ path }) {
    const source = readFileSync(path, 'utf8');
    expect(source).toMatch(code);
    return { contents: source.replace(code, replacement), loader: 'ts' };
  }
  await build({
    entryPoints: [join(checkout, 'test/faults/main.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [{ name: 'mutate', setup: ({ onLoad }) => onLoad({ filter: new RegExp(`/${file}$`) }, mutate) }],
  });
  const { stderr } = await run([process.execPath, outfile, '--seeds', '100']);
  expect(stderr).toMatch(new RegExp(`^Seed \\d+ failed at step \\d+: ${fault}:`));
  const [, seed] = /npm run faults -- --seed (\d+)/.exec(stderr);
  expect(await run([process.execPath, outfile, '--seed', seed])).toMatchObject({ code: 1, stderr });
});

test('killing a server and its callers loses nothing acknowledged and runs nothing twice', async () => {
  await bundle({ victim: 'test/faults/victim.ts' }, join(built, 'kills'));
  const { calls_acknowledged } = await killRepeatedly(join(built, 'kills/victim.js'), 4);
  expect(calls_acknowledged).toBeGreaterThan(0);
});
