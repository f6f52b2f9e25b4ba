import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SCENARIOS } from '../../src/index.ts';
import {
  onTerminal,
  otherNodes,
  run,
  runVacant,
  shellWords,
  start,
  temporaryFolder,
  vacantCommand,
} from '../support/index.ts';

const SMALL = { market: ['--set', 'vacants=100', '--set', 'calls=4000'] };

async function demo(name, ...flags) {
  const finished = await runVacant(['demo', name, ...flags]);
  const result = finished.json();
  const { cwd } = finished;
  return { ...finished, result, path: join(cwd, result.log.path), vacant: (...args) => runVacant(args, { cwd }) };
}

describe.each(SCENARIOS.map(({ name }) => name))('%s', (name) => {
  const flags = SMALL[name] ?? [];

  test('one seed gives the same output and log, which verifies and replays to that output', async () => {
    const [first, second] = [await demo(name, ...flags), await demo(name, ...flags)];
    expect(Object.keys(first.result).join()).toBe('name,seed,params,vacants,reputation,metrics,logbook_chains_ok,log');
    expect(second).toMatchObject({ code: 0, stdout: first.stdout, stderr: '' });
    expect(readFileSync(second.path).equals(readFileSync(first.path))).toBe(true);
    const { path, root, events } = first.result.log;
    expect((await first.vacant('verify', path)).json()).toMatchObject({
      ok: true,
      root,
      events,
      checked: { seals: true, rules: true, signatures: name !== 'market' },
    });
    expect((await first.vacant('replay', path)).json()).toEqual(first.result);
  });

  test('other Node versions give the same output and root', async () => {
    const nodes = otherNodes();
    const { stdout } = await demo(name, ...flags);
    for (const node of nodes) expect((await runVacant(['demo', name, ...flags], { node })).stdout).toBe(stdout);
  });
});

test('--no-log writes nothing, and changes nothing else', async () => {
  const { result } = await demo('adversarial');
  const unlogged = await runVacant(['demo', 'adversarial', '--seed=666', '--no-log']);
  expect(unlogged.json()).toEqual({ ...result, log: { path: null, root: null, events: result.log.events } });
  expect(readdirSync(unlogged.cwd)).toEqual([]);
});

test("--tail in a pipe prints the log's own event lines", async () => {
  const { stdout, stderr, cwd } = await runVacant(['demo', 'law_firm', '--tail', '--var', 'runs']);
  const logged = readFileSync(join(cwd, stderr.match(/runs\/\S+/)[0]), 'utf8').split('\n');
  expect(stdout.trimEnd().split('\n')).toEqual(logged.slice(1, -3));
});

test('--tail into head ends quietly and leaves no half log', async () => {
  const { stdout, stderr, cwd } = await run([
    'sh',
    '-c',
    `${shellWords(vacantCommand(['demo', 'market', '--tail']))} | head -1`,
  ]);
  expect([JSON.parse(stdout).type, stderr]).toEqual(['vacant.born', '']);
  expect(readdirSync(join(cwd, 'var'))).toEqual([]);
});

test('an interrupted run leaves no half log', async () => {
  const cwd = temporaryFolder();
  const { child, waitFor, finished } = start(vacantCommand(['demo', 'market', '--tail']), { cwd });
  await waitFor(/vacant\.born/);
  child.kill('SIGINT');
  expect((await finished).signal).toBe('SIGINT');
  expect(readdirSync(join(cwd, 'var'))).toEqual([]);
});

test('a terminal gets readable events and a table', async () => {
  const { stdout } = await run(onTerminal(vacantCommand(['demo', 'law_firm', '--tail', '--no-log'])), {
    env: { NO_COLOR: '1' },
  });
  expect(stdout).toContain('[patent_search] vacant.born D2 child of law_firm');
  expect(stdout).toMatch(/1 +law_firm +ACTIVE/);
  expect(stdout).toMatch(/dispatch_p99_latency +not measured/);
});

test('replay rescores the same events, and stops where asked', async () => {
  const { path, vacant } = await demo('adversarial');
  const rescored = (await vacant('replay', path, '--set', 'Same_Signal_Discount_Floor=1')).json();
  expect(rescored.metrics.ring_weight_ratio).toBe(1);
  expect(rescored.metrics).toEqual((await demo('adversarial', '--set', 'same_signal_discount_floor=1')).result.metrics);
  const early = (await vacant('replay', path, '--until', '20')).json();
  expect(early).toMatchObject({ log: { events: 20, root: null }, metrics: { non_ring_outrank_ring: null } });
  expect(await vacant('replay', path, '--set', 'ring_size=5')).toMatchObject({ code: 2, stdout: '' });
});

test('explain shows the score that demo printed, and why', async () => {
  const { path, vacant, result } = await demo('adversarial');
  const { reputation, reviews } = (await vacant('explain', path, 'RING_1')).json();
  expect(reputation).toEqual(result.reputation.ring_1);
  expect(reviews.find(({ reviewer }) => reviewer === 'ring_2').factors.discount).toBe(0.1);
  expect((await vacant('explain', path, 'rign_1')).stderr).toContain('Did you mean ring_1?');
});

test('a damaged log gives no numbers, and verify names the place', async () => {
  const { path, vacant } = await demo('law_firm');
  const lines = readFileSync(path, 'utf8').split('\n');
  const place = lines.findIndex((line) => line.includes('"factual":1'));
  writeFileSync(path, lines.with(place, lines[place].replace('"factual":1', '"factual":0')).join('\n'));
  const verified = await vacant('verify', path);
  expect([verified.code, verified.json().problem.line]).toEqual([1, place + 1]);
  expect(verified.stderr).toContain(`line ${place + 1}`);
  expect(await vacant('replay', path)).toMatchObject({ code: 1, stdout: '' });
  expect(await vacant('explain', path, 'client')).toMatchObject({ code: 1, stdout: '' });
});

test('params lists exactly what a run reports', async () => {
  const { scenarios, scoring, rules } = (await runVacant(['params', 'adversarial'])).json();
  const defaults = Object.entries({ ...scenarios.adversarial, ...scoring, ...rules }).map(([name, param]) => [
    name,
    param.default,
  ]);
  expect(Object.fromEntries(defaults)).toEqual((await demo('adversarial')).result.params);
});

test.each([
  [['demo'], 2, 'Name a scenario'],
  [['demo', 'adverserial'], 2, 'Did you mean adversarial?'],
  [['demo', 'adversarial', '--set', 'discount_floor=0.5'], 2, 'discount_floor?'],
  [['demo', 'adversarial', '--set', 'evasion=2'], 2, 'from 0 to 1'],
  [['demo', 'adversarial', '--set', 'evasion=0,5'], 2, 'without commas'],
  [['demo', 'adversarial', '--set', 'evasion'], 2, 'NAME=VALUE'],
  [['demo', 'adversarial', '--seed', '1.5'], 2, 'seed'],
  [['demo', 'adversarial', '--var', '/dev/null/runs'], 1, '/dev/null/runs'],
  [['demo', 'adversarial', '--var', '/proc/absent/runs'], 1, '/proc/absent/runs'],
  [['sweep', 'adversarial', '--var', '/proc/absent/runs'], 1, '/proc/absent/runs'],
  [['demo', 'adversarial', '--set', 'floor=0.5'], 2, 'same_signal_discount_floor'],
  [['demo', 'adversarial', '--set', 'ring_quality_min=0.9'], 2, 'at most ring_quality_max (0.5)'],
  [['sweep', 'market', '--vary', 'quality_max=0.9,0.1'], 2, 'at most quality_max (0.1)'],
  [['verify', 'absent.jsonl'], 1, 'absent.jsonl'],
])('%j gets one clear line', async (args, code, message) => {
  const finished = await runVacant(args);
  expect(finished).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
  expect(finished.stderr.trimEnd()).not.toContain('\n');
});

test('the main result fits a terminal of 80 columns', async () => {
  const command = onTerminal(vacantCommand(['demo', 'adversarial', '--no-log']), 80);
  const { stdout } = await run(command, { env: { NO_COLOR: '1' } });
  const table = stdout.slice(stdout.indexOf('adversarial, seed'));
  expect(table.match(/\bring_\d/g)).toHaveLength(8);
  expect(table.split('\r\n').filter((line) => line.length > 80)).toEqual([]);
});
