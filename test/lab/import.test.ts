import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRatings } from '../../src/lab/import/read-ratings.ts';
import { writeImportedLog } from '../../src/lab/import/write-imported-log.ts';
import type { ExplainedReview } from '../../src/projections/reputation/explain.ts';
import { World } from '../../src/projections/world.ts';
import { runVacant, sharedFile, temporaryFolder } from '../support/index.ts';
import { drawnRatings, tableFile } from './ratings-fixture.ts';

const directory = temporaryFolder();
const imported = (path: string) => writeImportedLog(readRatings(path).ratings, { directory });

const ROWS = ['1,2,4.5,1289241911.728', '2,3,-10,1289328311', '3,1,2,1289760311.5'];
const CLEAN = ROWS.join('\n');
const dated = (...times: string[]) => ['1;2;4.5;', '2;3;-10;', '3;1;2;'].map((row, n) => row + times[n]).join('\n');

test.each<[string, string | Uint8Array]>([
  ['a header', `SOURCE,TARGET,RATING,TIME\n${CLEAN}`],
  ['a header in another language', `von,an,Note,Zeit\n${CLEAN}`],
  ['semicolons and decimal commas', CLEAN.replaceAll(',', ';').replaceAll('.', ',')],
  ['a byte-order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}\r\n`],
  ['UTF-16 and tabs', Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le')],
  ['a title and empty rows', `Ratings, as of 2016\n\n${ROWS.join('\n,,,\n')}`],
  ['comments and spaces', `% 3 3 3\n# Source: a market\n${CLEAN.replaceAll(',', ' ')}`],
  ['a separator after each row', ROWS.map((row) => `${row},`).join('\n')],
  ['ids saved as floats', CLEAN.replace(/^(\d),(\d)/gm, '$1.0,$2.0')],
  ['the latest first', ROWS.toReversed().join('\n')],
  ['a self-rating', `${CLEAN}\n3,3,1,1289760312`],
  [
    'other columns in another order',
    'Date,Time,Note,Score (-10 to 10),Rated user,Rater ID\n2010-11-08,18:45:11.728,"a,\nb",4.5,2,1\n' +
      '2010-11-09,18:45:11,,-10,3,2\n2010-11-14,18:45:11.5,,2,1,3',
  ],
  ['ISO dates', dated('2010-11-08T18:45:11.72836Z', '2010-11-09 18:45:11', '2010-11-15T00:15:11.5+05:30')],
  ['days first', dated('08/11/2010 18:45:11.728', '9/11/2010 18:45:11', '14/11/2010 18:45:11,5')],
  ['months first', dated('11/8/2010 6:45:11.728 PM', 'Nov 9, 2010 18:45:11', '11/14/2010 18:45:11.5')],
  ['finer units', dated('1289241911728', '1289328311000000', '1289760311500000000')],
])('the same ratings give the same log with %s', async (_, content) => {
  const clean = await imported(tableFile(CLEAN));
  expect(clean).toMatchObject({ ratings: 3, users: 3, negative: 1, scale: { worst: -10, best: 10 }, anchors: ['2'] });
  expect(await imported(tableFile(content))).toEqual(clean);
});

test.each<[string, RegExp]>([
  [`${CLEAN}\n\n1,3,good,1289760312`, /line 5: the score "good" is not a number/],
  [`${CLEAN}\n1,NULL,1,1289760312`, /line 4: the rated user is missing/],
  [`1,2,4\n${CLEAN}`, /line 1: the row has 3 cells/],
  ['a,b,good,2024-01-01\nb,a,1,2024-01-02', /line 1: the score "good"/],
  ['1,2,4,01/02/2024', /line 1: .* Give --date-order/],
  ['1,2,4,2023-02-29', /line 1: .* exists/],
  ['1,2,4,45000', /line 1: .* Give --time-unit/],
  ['1,2,4,1.28924E+09', /line 1: .* has been rounded/],
  ['1,2,400,1289760312', /no usual scale/],
  ['0,1,2,4,1289760312', /which column is which/],
  ['rater,rated,score,rating,time\n1,2,3,4,1289760312', /more than one column that could be the score/],
  ['rater,rated,score,time\n', /holds no rating/],
])('%j is refused with its cause', (content, message) => {
  expect(() => readRatings(tableFile(content))).toThrow(message);
});

test('options settle what a table leaves open', () => {
  const read = (content: string, options: object) => readRatings(tableFile(content), options).ratings;
  expect(read('a,b,4,01/02/2024', { dateOrder: 'mdy' }).at[0]).toBe(Date.UTC(2024, 0, 2));
  expect(read('a,b,4,45292.5', { timeUnit: 'excel' }).at[0]).toBe(Date.UTC(2024, 0, 1, 12));
  expect([...read('a,b,4,20240101\nb,a,5,20240101', {}).score]).toEqual([0.75, 1]);
  expect(read('a,b,2,20240101', { scale: { worst: 6, best: 1 } }).score[0]).toBe(0.8);
  expect(read('who,whom,n,day\na,b,2,20240101', { columns: { rater: 'WHOM', rated: '1' } }).names).toEqual(['b', 'a']);
  expect(() => read('a,b,7,20240101', { scale: { worst: 1, best: 5 } })).toThrow(/line 1: the score 7 is outside/);
  expect(() => read('a,b,2,20240101', { anchors: ['c'] })).toThrow(/anchor "c"/);
});

test('verify, replay and explain read an imported log and say what it is', async () => {
  const cwd = temporaryFolder();
  const vacant = async (...args: string[]) => JSON.parse((await runVacant(args, { cwd })).stdout);
  const rows = drawnRatings();
  const { log } = await vacant('import', tableFile(rows), '--anchors', 'u1,u2');
  const [report, replayed, explained] = await Promise.all([
    vacant('verify', log.path),
    vacant('replay', log.path, '--set', 'mechanism=mean'),
    vacant('explain', log.path, 'u5'),
  ]);
  expect(report).toMatchObject({ ok: true, imported: true, events: 630, checked: { rules: true, signatures: false } });
  expect(replayed.log).toEqual(log);
  const received = rows.filter(([, rated]) => rated === 'u5');
  const mean = received.reduce((sum, row) => sum + (row[2] + 10) / 20, 0) / received.length;
  expect(replayed.reputation.u5.mean).toBeCloseTo(mean, 5);
  expect(explained.imported).toBe(true);
  expect(explained.reviews.map((review: ExplainedReview) => [review.reviewer, review.reviewer_is_anchor])).toEqual(
    received.map(([rater]) => [rater, rater === 'u1' || rater === 'u2']),
  );

  const path = join(cwd, log.path);
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[^\n]*\n[^\n]*\n$/, ''));
  expect((await vacant('verify', path)).problem.code).toBe('log_cut');
});

test('imported events count in no other kind of log', () => {
  const user = { type: 'user.imported', by: 'a', seq: 0, at: 0, label: 'a' } as const;
  expect(new World().admit(user)?.refused).toBe('not_imported');
  const live = new World({ owner: 'me' });
  live.admit({
    type: 'received',
    at: 0,
    event: { type: 'rating.imported', by: 'a', seq: 1, at: 0, subject: 'me', score: 1 },
  });
  expect(live.evidence.count).toBe(0);

  const world = new World({ imported: true });
  const rating = { type: 'rating.imported', by: 'a', seq: 1, at: 0, subject: 'b', score: 1 } as const;
  expect(world.admit(user)).toBeUndefined();
  expect(world.admit(rating)?.refused).toBe('unknown_vacant');
  expect(world.admit({ ...user, by: 'b' })?.refused).toBe('label_in_use');
  expect(world.admit({ ...user, by: 'b', label: 'b' })).toBeUndefined();
  expect(world.admit({ ...rating, subject: 'a' })?.refused).toBe('self_review');
  expect(world.admit({ ...rating, score: 1.5 })?.refused).toBe('bad_score');
  expect(world.admit(rating)).toBeUndefined();
});

test('the Bitcoin OTC ratings have their published counts, however they are saved', async () => {
  const path = sharedFile('data/bitcoin-otc.csv');
  const clean = await imported(path);
  expect(clean).toMatchObject({ ratings: 35_592, users: 5881, negative: 3563 });
  const saved = readFileSync(path, 'utf8')
    .replace(/[\d.]+$/gm, (seconds) => new Date(Number(seconds) * 1000 + 0.001).toISOString())
    .replaceAll(',', ';')
    .replaceAll('\n', '\r\n;;;\r\n');
  expect(await imported(tableFile(`\ufeffBitcoin OTC\r\nRater;Rated;Score;Date\r\n${saved}`))).toEqual(clean);
});

test.each(['import', 'evaluate'])('%s warns when a guessed scale makes most ratings negative', async (command) => {
  const path = tableFile(
    [1, 2, 1, 8, 1, 9].map((score, n) => `${n % 3},${3 + (n % 2)},${score},2020-01-0${n + 1}`).join('\n'),
  );
  expect((await runVacant([command, path])).stderr).toContain('1 to 10, 4 of 6 ratings are negative');
  expect((await runVacant([command, path, '--scale=1:10'])).stderr).toBe('');
});
