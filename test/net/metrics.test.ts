import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { a2aTransport } from '../../src/net/a2a/a2a-client.ts';
import { createVacant } from '../../src/net/actions/lifecycle.ts';
import { review } from '../../src/net/actions/review.ts';
import { deliver } from '../../src/net/calls/deliver.ts';
import { getIdentity } from '../../src/store/home.ts';
import { runVacant, temporaryFolder } from '../support/index.ts';
import { served, stranger } from './calls/support.ts';

const TIMED = ['dispatch_p99_latency', 'signature_verify_throughput', 'registry_consistency_under_concurrency'];

test('all eight are measured and recorded, and nothing is left in the home', async () => {
  const { cwd } = await runVacant(['demo', 'self_replication']);
  const { metrics, measured, history, log } = (await runVacant(['metrics', '--calls', '100'], { cwd })).json();
  expect(Object.values(metrics).filter((value) => value !== null)).toHaveLength(8);
  expect(metrics).toMatchObject({ graduation_rate: 1, registry_consistency_under_concurrency: 1 });
  expect(measured.dispatch.p50_ms).toBeGreaterThan(0);
  expect(metrics.dispatch_p99_latency).toBeGreaterThanOrEqual(measured.dispatch.p50_ms);
  expect(metrics.signature_verify_throughput).toBeGreaterThan(0);
  expect(JSON.parse(readFileSync(join(cwd, history), 'utf8'))).toMatchObject({ format: 1, log, metrics });
  expect(readdirSync(join(cwd, '.vacant'))).toEqual([]);
});

test('each point of a series is what a replay up to it gives', async () => {
  const cwd = temporaryFolder();
  const demo = (await runVacant(['demo', 'adversarial'], { cwd })).json();
  await runVacant(['demo', 'law_firm'], { cwd });
  const { series, metrics } = (
    await runVacant(['metrics', 'adversarial', '--points', '4', '--log-only'], { cwd })
  ).json();
  expect(series.map(({ position }) => position)).toEqual([1, 2, 3, 4].map((n) => Math.ceil((n * demo.log.events) / 4)));
  const { position, at: _, ...halfway } = series[1];
  const replayed = await runVacant(['replay', demo.log.path, '--until', `${position}`], { cwd });
  expect(replayed.json().metrics).toMatchObject(halfway);
  expect(demo.metrics).toMatchObject(metrics);
  expect(TIMED.map((name) => metrics[name])).toEqual([null, null, null]);
  expect(existsSync(join(cwd, 'var/metrics'))).toBe(false);
});

test('no number comes from a damaged or missing log', async () => {
  const { cwd, json } = await runVacant(['demo', 'law_firm']);
  const path = join(cwd, json().log.path);
  writeFileSync(path, readFileSync(path, 'utf8').replace('"factual":1', '"factual":0'));
  for (const args of [[], ['nothing']]) {
    expect(await runVacant(['metrics', ...args], { cwd })).toMatchObject({ code: 1, stdout: '' });
  }
});

test("a vacant's metrics count others' reviews of it, and no throwaway key as a lineage", async () => {
  const cwd = temporaryFolder();
  const site = { home: join(cwd, '.vacant') };
  await createVacant(site, 'ada', {});
  const { url } = await served(site.home, 'ada');
  const { id, request } = stranger(getIdentity(site.home, 'ada').id);
  const { answer } = await deliver(a2aTransport(url), request('hello'), 'hello');
  await review(site, `${id}:${answer.call.seq}`, { scores: { factual: 1 } });
  const { metrics, series, log } = (await runVacant(['metrics', 'ada', '--log-only', '--points', '2'], { cwd })).json();
  expect(metrics.reputation_distribution.n).toBe(1);
  expect(metrics.lineage_depth_distribution).toEqual({ 1: 2 });
  expect(series.map(({ position }) => position)).toEqual([Math.ceil(log.events / 2), log.events]);
});
