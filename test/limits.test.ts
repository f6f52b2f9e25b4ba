import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bareEnvironment,
  requireTool,
  run,
  shellWords,
  start,
  temporaryFolder,
  vacantCommand,
} from './support/index.ts';

const MIB = 1024 * 1024;
const HEAP_MIB = 512;
const CPU_SECONDS = 30;

/** The built command in a home of its own. The kernel and Node end it if it passes the caps. */
function capped() {
  const cwd = temporaryFolder();
  const options = { cwd, env: { ...bareEnvironment(cwd), NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` } };
  const command = (args) => ['sh', '-c', `ulimit -t ${CPU_SECONDS}; exec ${shellWords(vacantCommand(args))}`];
  return {
    cwd,
    vacant: (args, input?) => run(command(args), { ...options, input }),
    background: (args) => start(command(args), options),
    write(name, content) {
      writeFileSync(join(cwd, name), content);
      return name;
    },
  };
}

function expectRefusal({ code, stderr }, cause) {
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/Unexpected failure|\n\s+at /);
  expect([1, 2]).toContain(code);
}

const expectSuccess = ({ code, stderr }) => expect(code, stderr).toBe(0);

test.each([
  ['a name', 200, (size) => ['--capability', 'c'.repeat(size)], /200 characters/],
  ['a list', 1000, (size) => Array.from({ length: size }, (_, tool) => `--tool=t${tool}`), /1,000 distinct names/],
  ["a halo's text", 10_000, (size) => ['--capability-text', 'x'.repeat(size)], /10,000 characters/],
])('%s may have %d', async (_, limit, flags, cause) => {
  const { vacant } = capped();
  expectRefusal(await vacant(['init', 'alice', ...flags(limit + 1)]), cause);
  expectSuccess(await vacant(['init', 'alice', ...flags(limit)]));
});

test("a call's text may have 4 MiB", async () => {
  const { vacant, background } = capped();
  await vacant(['init', 'alice']);
  await background(['serve', '--name', 'alice', '--port', '0']).waitFor(/ready on/);
  const call = (bytes) => vacant(['call', 'alice', 'capability/echo', '-'], 'x'.repeat(bytes));
  expectRefusal(await call(4 * MIB + 1), /4 MiB|4194304/);
  expect((await call(4 * MIB)).json().response).toHaveLength(4 * MIB);
});

test('a sweep of 10,000 cells and a million runs starts, and a larger one does not', async () => {
  const { vacant, background, cwd } = capped();
  const sweep = (from, seeds) => ['sweep', 'adversarial', '--vary', `evasion=${from}:1:0.0001`, '--seeds', seeds];
  expectRefusal(await vacant(sweep(0, '1')), /10,?000/);
  expectRefusal(await vacant(sweep(0.0001, '101')), /1,?000,?000/);
  const { child, finished } = background(sweep(0.0001, '100'));
  const saved = () => readdirSync(cwd, { recursive: true }).some((path) => path.endsWith('.runs'));
  await expect.poll(saved, { timeout: 100_000 }).toBe(true);
  child.kill('SIGINT');
  await finished;
});

test('a table over 500 MB is refused unread', async () => {
  const { vacant, write, cwd } = capped();
  truncateSync(join(cwd, write('ratings.csv', 'a,b,1,1400000000\n')), 500_000_001);
  expectRefusal(await vacant(['import', 'ratings.csv']), /500 MB/);
});

test('a receipt may have 16 MiB', async () => {
  requireTool('bwrap');
  const { vacant, write } = capped();
  const { receipt } = (
    await vacant(['run', '--workspace', temporaryFolder(), '--check', 'test -s a', '--', 'sh', '-c', 'echo a > a'])
  ).json();
  const padded = (bytes) => write('receipt.json', readFileSync(receipt, 'utf8').padEnd(bytes));
  expectRefusal(await vacant(['verify', padded(16 * MIB + 1)]), /16 MiB/);
  expectSuccess(await vacant(['verify', padded(16 * MIB)]));
});

test.each([
  ['an endless line', (header) => `${header}\n${'x'.repeat(40 * MIB)}`],
  ['endless nesting', (header) => `${header}\n${'['.repeat(MIB / 2)}\n`],
  ['a block without a seal', (header, event) => `${header}\n${`${event}\n`.repeat(100_000)}`],
])('a log with %s fails by name', async (_, damage) => {
  const { vacant, write, cwd } = capped();
  const { log } = (await vacant(['demo', 'law_firm'])).json();
  const path = write('damaged.jsonl', damage(...readFileSync(join(cwd, log.path), 'utf8').split('\n')));
  expectRefusal(await vacant(['verify', path]), /line \d+ \(\w+\)/);
  expectRefusal(await vacant(['replay', path]), /line \d+ \(\w+\)/);
});

test.each([
  ['verify'],
  ['replay'],
  ['import'],
  ['sweep', 'adversarial', '--design'],
  ['init', 'alice', '--prompt-file'],
])('%s stops reading a file that never ends', async (...args) => {
  expectRefusal(await capped().vacant([...args, '/dev/zero']), /\/dev\/zero/);
});
