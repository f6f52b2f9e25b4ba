import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { formatNumber } from '../../src/lab/sweep/headline.ts';
import { FIX, makeProject } from '../gate/project.ts';
import { start, vacantCommand } from '../support/index.ts';
import { openDashboard } from './open-dashboard.ts';

const metric = (name: string) => `[data-metric="${name}"]`;

test('a presenter finds the numbers of the command line', { timeout: 300_000 }, async () => {
  const { page, vacant, visit, press, shown, sameData } = await openDashboard();
  await shown('.empty').toContain('vacant init alice');
  expect(page.url()).not.toContain('token');

  await visit('Adversarial');
  const ring = await vacant('demo', 'adversarial', '--seed', '666', '--no-log');
  await shown(metric('ring_weight_ratio')).toBe(ring.metrics.ring_weight_ratio.toFixed(3));
  expect(await page.locator('[data-ranking=ucb] button').allInnerTexts()).toEqual(ring.metrics.final_ranking);
  const { log } = await sameData();
  const plain = await vacant('replay', log.path, '--set', 'mechanism=mean');
  await shown('[data-ranking=raw] li:has-text("ring_1")').toContain(plain.reputation.ring_1.mean.toFixed(3));
  await press('Show signal trace');
  await shown('[data-pair="ring_1 ring_2"]').toMatch(/^0\.10\s+C?SD$/);
  await page.getByLabel('Mechanism').selectOption('floor');
  await page.getByLabel('Discount floor').fill('0.65');
  await shown('[data-pair="ring_1 ring_2"]').toContain('0.65');
  await page.reload();
  const rescored = await vacant(
    'replay',
    log.path,
    '--set',
    'mechanism=floor',
    '--set',
    'same_signal_discount_floor=0.65',
  );
  await shown('[data-ranking=ucb] li:has-text("ring_1")').toContain(rescored.reputation.ring_1.ucb.toFixed(3));
  await page.getByRole('button', { name: 'ring_1' }).first().press('Enter');
  await shown('dialog').toContain(rescored.reputation.ring_1.mean.toFixed(3));
  await page.keyboard.press('Escape');

  await visit('Scenarios');
  await page.getByRole('link', { name: /self_replication/ }).click();
  await page.getByLabel('mutation_rate').waitFor();
  await page.getByLabel('Seed').fill('7');
  await press('Run');
  const family = await vacant('demo', 'self_replication', '--seed', '7', '--no-log');
  const discount = family.metrics.parent_drift_discount_after_epoch_5.toFixed(3);
  await shown(metric('parent_drift_discount_after_epoch_5')).toBe(discount);
  await page.getByLabel('Position in the log').fill('20');
  await shown(metric('n_spawns')).toBe('0');
  expect((await sameData()).log.events).toBe(20);

  await visit('Lineage');
  await shown('[data-epoch="5"]').toBe(discount);
  expect((await sameData()).drift[0].epochs[4].discount.toFixed(3)).toBe(discount);
  await shown('.member[data-state=SUNK]').toContain('Key in custody · attestations: 3');
  await shown('.member:has-text("D2 ·")').toContain('Graduated');

  await visit('Metrics');
  await shown(metric('dispatch_p99_latency')).toBe('not measured');
  const { metrics } = await sameData();
  await shown(metric('reputation_distribution')).toBe(metrics.reputation_distribution.mean.toFixed(3));
  await press('Measure now');
  await shown(metric('registry_consistency_under_concurrency')).toBe('1');
  expect(await page.locator(':focus').innerText()).toBe('Measure now');
  await press('繁體中文');
  await shown('h1').toBe('指標');
});

test('a live call appears while a sweep is writing, and text from a log stays text', async () => {
  const { page, vacant, options, shown } = await openDashboard();
  const markup = '<img src=x onerror=alert(1)>';
  await vacant('init', 'alice', '--capability-text', markup);
  await vacant('publish', 'alice');
  await vacant('heartbeat', 'alice');
  const alice = start(vacantCommand(['serve', '--port', '0', '--name', 'alice']), options);
  const [endpoint] = await alice.waitFor(/http:\/\/[\w.]+:\d+/);
  await shown('[data-vacant=alice] [data-column=answers]').toBe('0');
  const sweep = start(vacantCommand(['sweep', 'adversarial', '--seeds', '50000', '--workers', '1']), options);
  onTestFinished(async () => {
    for (const { child } of [alice, sweep]) child.kill();
    await Promise.all([alice.finished, sweep.finished]);
  });
  await vacant('call', 'alice', 'capability/echo', 'hello', '--endpoint', endpoint);
  await shown('[data-vacant=alice] [data-column=answers]').toBe('1');
  await shown('.events').toContain('call.answered');
  await shown('.events').not.toContain('heartbeat');
  expect(sweep.child.exitCode).toBeNull();
  await shown('[data-vacant=alice]').toContain(markup);
  expect(await page.locator('img').count()).toBe(0);
});

test("a sweep's point opens its run", async () => {
  const { page, vacant, visit, shown } = await openDashboard();
  await visit('Sweeps');
  await vacant('sweep', 'adversarial', '--vary', 'evasion=0,0.5,1', '--seeds', '2', '--workers', '1');
  await page.locator('circle', { hasText: 'evasion=0.5' }).first().click();
  await shown('.command').toContain('--set evasion=0.5');
  await shown(metric('ring_inflation')).toMatch(/\d/);
  await vacant('sweep', 'adversarial', '--vary', 'evasion=0,1', '--vary', 'ring_size=3,5', '--seeds', '1');
  await visit('Sweeps');
  // The middle of a heatmap's cell is where its number stands.
  await page.locator('rect', { hasText: 'evasion=1 ring_size=5' }).first().click();
  await shown('.command').toContain('--set ring_size=5');
});

test('the table judges each attack by the metric that vacant compare uses', async () => {
  const { page, vacant, visit, shown } = await openDashboard();
  const small = '--set vacants=30 --set calls=600 --seeds 2 --workers 1 --mechanisms mean,anchored';
  const { cells } = await vacant('compare', '--attacks', 'none,ring,badmouth,exit_scam', ...small.split(' '));
  expect(new Set(cells.map(({ metric }) => metric)).size).toBe(4);
  await visit('Sweeps');
  for (const { attack, metric, value } of cells.filter(({ mechanism }) => mechanism === 'mean')) {
    await shown(`[data-attack=${attack}] th`).toContain(metric);
    await shown(`[data-attack=${attack}] button`).toBe(formatNumber(value.mean));
  }
  await shown('[aria-label=Sweep]').toContain('attack × mechanism');
  await page.locator('circle', { hasText: 'attack=badmouth mechanism=mean' }).first().click();
  await shown('.command').toContain('--set attack=badmouth');
});

test('a gated run shows its verdict, and a dropped file its signer', async () => {
  const [own, other] = [makeProject(), makeProject()];
  const [run, foreign] = (await Promise.all([own.gate(FIX), other.gate(FIX)])).map((done) => done.json());
  const { page, visit, shown } = await openDashboard(own.options());
  await visit('Runs');
  await shown(metric('verdict')).toBe('Delivered');
  await shown('[data-coverage=key_unreadable]').toContain('yes');
  await shown('[data-coverage=calls_explained]').toContain('not measured');
  await shown('[aria-label=Diff]').toContain('+42');
  const edited = join(own.base, 'edited.jsonl');
  writeFileSync(edited, readFileSync(run.log, 'utf8').replace('check.sh', 'check.py'));
  for (const [path, finding] of [
    [run.receipt, 'signer is trusted'],
    [foreign.receipt, 'signer is unknown'],
    [run.log, 'signer is trusted'],
    [edited, 'does not verify'],
    [foreign.log, 'signer is unknown'],
  ]) {
    await page.setInputFiles('[type=file]', path);
    await shown('[aria-label^=Verify]').toContain(finding);
  }
});

test('a log that is damaged after it was shown and cached shows as damaged', async () => {
  const { page, vacant, options, shown } = await openDashboard();
  const { log } = await vacant('demo', 'market', '--set', 'vacants=50', '--set', 'calls=3000');
  await shown(metric('events')).toBe(log.events.toLocaleString('en'));
  const path = join(options.cwd, log.path);
  const text = readFileSync(path, 'utf8');
  expect(text.length).toBeGreaterThan(1024 * 1024);
  // Once a log has settled its hash is remembered, and an edit that keeps its size and dates must still be seen.
  const { atime, mtime, ctimeMs } = statSync(path);
  await expect.poll(() => Date.now() - ctimeMs, { timeout: 10_000 }).toBeGreaterThan(2500);
  await page.reload();
  await shown(metric('events')).toBe(log.events.toLocaleString('en'));
  writeFileSync(path, text.replace('"outcome":"ok"', '"outcome":"no"'));
  utimesSync(path, atime, mtime);
  await shown('[role=alert]').toContain('Damaged');
  expect(await page.locator('[data-vacant]').count()).toBe(0);
});
