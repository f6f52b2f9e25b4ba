import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveParams } from '../../src/engine/params.ts';
import { DAY_MS } from '../../src/engine/time.ts';
import { closeness, separation } from '../../src/lab/evaluate/accuracy.ts';
import { evaluateHeldOut, evaluateNextRating } from '../../src/lab/evaluate/evaluate.ts';
import { forecastHeldOut } from '../../src/lab/evaluate/held-out.ts';
import { forecastByDay, secondHalf } from '../../src/lab/evaluate/next-rating.ts';
import { userIds } from '../../src/lab/import/rating-events.ts';
import { readRatings } from '../../src/lab/import/read-ratings.ts';
import { writeImportedLog } from '../../src/lab/import/write-imported-log.ts';
import { replayLog } from '../../src/lab/replay-log.ts';
import { MECHANISMS } from '../../src/projections/mechanisms/built-in.ts';
import { SCORING_PARAMS } from '../../src/projections/scoring-params.ts';
import { runVacant, sharedFile, temporaryFolder } from '../support/index.ts';
import { drawnRatings, type Row, tableFile } from './ratings-fixture.ts';

const contenders = MECHANISMS.map((mechanism) => ({ mechanism, params: resolveParams(SCORING_PARAMS) }));
const named = (...names: string[]) => names.map((name) => MECHANISMS.find((mechanism) => mechanism.name === name)!);

function subjectsOf(rows: Row[]) {
  const { ratings } = readRatings(tableFile(rows));
  return { ratings, ids: userIds(ratings.names) };
}

function forecasts(rows: Row[], weighings: number) {
  const subjects = subjectsOf(rows);
  return forecastByDay(subjects, secondHalf(subjects.ratings, rows.length), contenders, weighings);
}

function turnedFrom(first: number): Row[] {
  return drawnRatings().map(([rater, rated, score, at], row) =>
    row < first ? [rater, rated, score, at] : [`new${row}`, rated, -score, at],
  );
}

test('AUC counts ties as half, and what cannot be measured is null', () => {
  const scores = Float64Array.of(0, 0, 1, 1, 0.5);
  expect(separation(Float64Array.of(0.1, 0.6, 0.6, 0.9, 0.4), scores).auc).toBe(0.75);
  expect(separation(Float64Array.of(0.1, 0.6), Float64Array.of(1, 1))).toEqual({ auc: null, auc_ci95: null });
  expect(closeness(Float64Array.of(0.5, 0.5), Float64Array.of(0, 1))).toEqual({ rmse: 1, correlation: null });
});

test.each([1000, 3])('with %i weighings no forecast sees its own day or a later one', (weighings) => {
  // Rows 420 to 425 are one day, and the forecasts start at row 300.
  const [before, after] = [forecasts(drawnRatings(), weighings), forecasts(turnedFrom(420), weighings)];
  for (const place of contenders.keys()) {
    expect(after[place].slice(0, 126)).toEqual(before[place].slice(0, 126));
    expect(after[place].slice(126)).not.toEqual(before[place].slice(126));
  }
});

test('a forecast is the score that replaying the log up to that day gives', async () => {
  const rows = drawnRatings();
  const { log } = await writeImportedLog(subjectsOf(rows).ratings, { directory: temporaryFolder() });
  const daily = forecasts(rows, 1000);
  for (const [place, { name }] of MECHANISMS.entries()) {
    const { world } = (await replayLog(log.path, { until: 30 + 420, set: { mechanism: name } })).replay;
    world.now = Math.ceil(world.now / DAY_MS) * DAY_MS;
    expect(daily[place][122]).toBeCloseTo(world.assess().quality(world.named(rows[422][1])), 10);
  }
});

test('tuning sees the first half alone, and leaves what was set', () => {
  const tuned = (rows: Row[], set = {}) =>
    evaluateNextRating(subjectsOf(rows).ratings, { mechanisms: named('beta'), tune: true, set }).results[0];
  const [plain, turned] = [tuned(drawnRatings()), tuned(turnedFrom(300))];
  expect(turned.tuned).toEqual(plain.tuned);
  expect(turned.auc).toBeLessThan(plain.auc!);
  const [name] = Object.keys(plain.tuned!.params);
  expect(tuned(drawnRatings(), { [name.toUpperCase()]: 1 }).tuned!.params).not.toHaveProperty(name);
});

test('a held-out rating has no part in its own forecast', () => {
  const rows = drawnRatings();
  const heldOut = () => forecastHeldOut(subjectsOf(rows), contenders, { folds: 5, seed: 1 }).map((all) => all[7]);
  const before = heldOut();
  rows[7][2] *= -1;
  expect(heldOut()).toEqual(before);
});

test('the command reads a table or its log, and takes a mechanism from a file', async () => {
  const cwd = temporaryFolder();
  const path = tableFile(drawnRatings());
  const vacant = (...args: string[]) => runVacant(args, { cwd });
  writeFileSync(
    join(cwd, 'own.js'),
    "export default { name: 'own', summary: 'as beta', weigh: () => ({ weightOf: () => 1 }) };",
  );
  const { log } = JSON.parse((await vacant('import', path)).stdout);
  const [fromTable, fromLog, oneDay] = await Promise.all([
    vacant('evaluate', path, '--mechanism', 'beta,own.js,anchored'),
    vacant('evaluate', log.path, '--mechanism', 'beta,own.js', '--set', 'mechanism=anchored'),
    vacant('evaluate', tableFile(drawnRatings(6))),
  ]);
  const { results } = JSON.parse(fromTable.stdout);
  expect(results[0].auc).toBeGreaterThan(0.75);
  expect(results[1]).toEqual({ ...results[0], mechanism: 'own' });
  expect(JSON.parse(fromLog.stdout)).toEqual(JSON.parse(fromTable.stdout));
  expect(oneDay).toMatchObject({ code: 2, stderr: expect.stringContaining('needs ratings on days after') });
});

test('on the Bitcoin OTC ratings the baselines give their known answers, and the tuned default 0.80', () => {
  const { ratings } = readRatings(sharedFile('data/bitcoin-otc.csv'));
  const [paper] = evaluateHeldOut(ratings, { mechanisms: named('fairness_goodness') }).results;
  expect(Math.abs(paper.rmse - 0.31)).toBeLessThan(0.01);
  expect(Math.abs(paper.correlation! - 0.49)).toBeLessThan(0.01);
  expect(evaluateNextRating(ratings, { mechanisms: named('mean') }).results[0].auc).toBeCloseTo(0.74, 2);
  expect(
    evaluateNextRating(ratings, { mechanisms: [MECHANISMS[0]], tune: true }).results[0].auc,
  ).toBeGreaterThanOrEqual(0.8);
}, 120_000);
