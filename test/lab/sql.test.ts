import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import type { Cell } from '../../src/lab/sweep/result.ts';
import type { ExplainedReview } from '../../src/projections/reputation/explain.ts';
import type { RunResult } from '../../src/scenarios/result.ts';
import { getIdentity } from '../../src/store/home.ts';
import { recordVerdict } from '../../src/store/record-verdict.ts';
import { runVacant, temporaryFolder } from '../support/index.ts';
import { drawnRatings, tableFile } from './ratings-fixture.ts';

function place() {
  // DuckDB takes brackets and stars in a path as patterns.
  const cwd = join(temporaryFolder(), "it's [a]*");
  mkdirSync(cwd);
  const attempt = (...args: string[]) => runVacant(args, { cwd });
  async function vacant(...args: string[]) {
    const { code, stdout, stderr } = await attempt(...args);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  return { cwd, home: join(cwd, '.vacant'), attempt, vacant };
}

const lab = place();
let demo: RunResult;

beforeAll(async () => {
  demo = await lab.vacant('demo', 'self_replication');
}, 60_000);

test('the views hold what demo and explain print', async () => {
  const [[row], explained] = await Promise.all([
    lab.vacant(
      'sql',
      `select (select count(*) from events) as events, (select count(*) from events where event.type = '"vacant.born"') as born,
        (select [root, kind, metrics.n_spawns::text] from runs) as run,
        (select json_group_object(label, parents) from lineage) as parents,
        (select json_group_object(label, ucb) from reputation) as ucb,
        (select list(round(weight, 6) order by position) from reviews where target = 'root') as weights`,
    ),
    lab.vacant('explain', demo.log.path!, 'root'),
  ]);
  const each = (byLabel: object, key: string) =>
    Object.fromEntries(Object.entries(byLabel).map(([label, value]) => [label, value[key]]));
  expect(row).toEqual({
    events: demo.log.events,
    born: Object.keys(demo.vacants).length,
    run: [demo.log.root, 'simulated', '4'],
    parents: each(demo.vacants, 'parents'),
    ucb: each(demo.reputation, 'ucb'),
    weights: explained.reviews
      .filter(({ source }: ExplainedReview) => !/adoption|attestation/.test(source))
      .map(({ weight }: ExplainedReview) => weight),
  });
});

test('numbers print as numbers, with every digit', async () => {
  const query = `select count(*) as n, 1.50 as d, 9007199254740993 as big, [sum(2)] as l, 1 as __proto__, 2 as n,
    current_setting('autoinstall_known_extensions') as downloads`;
  const { stdout } = await lab.attempt('sql', query);
  expect(stdout).toBe('[{"n":1,"d":1.5,"big":9007199254740993,"l":[2],"__proto__":1,"n:1":2,"downloads":false}]\n');
});

test('a wrong query is bad usage, and names the views', async () => {
  expect(await lab.attempt('sql', 'from evnts')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/evnts.*runs, events/),
  });
});

test('the rows of a sweep give the means of its cells', async () => {
  const { vacant } = place();
  const sweep = await vacant('sweep', 'adversarial', '--vary', 'evasion=0,1', '--seeds', '3', '--workers', '1');
  const rows = await vacant(
    'sql',
    `select r.params.evasion, avg(metrics.ring_inflation) as again, any_value(mean) as mean, any_value(seeds) as seeds
     from sweep_runs r join sweep_cells using (sweep, cell) join sweeps using (sweep)
     where metric = 'ring_inflation' group by 1 order by 1`,
  );
  expect(rows).toEqual(
    sweep.cells.map(
      ({
        params,
        metrics: {
          ring_inflation: { mean },
        },
      }: Cell) => ({ ...params, again: expect.closeTo(mean, 6), mean, seeds: 3 }),
    ),
  );
});

test('a query sees whole commits while another process appends, and each event once', async () => {
  const { home, vacant } = place();
  const verdict = () => recordVerdict(home, { agent: 'coder', model: null, scores: { factual: 1 } });
  const query = `select count(*) as events, count(distinct (author_id, seq)) as different, (select count(*) from reviews) as reviews from events`;
  await verdict();
  let verdicts = 1;
  let done = false;
  const asked = vacant('sql', query).finally(() => {
    done = true;
  });
  for (; !done; verdicts++) await Promise.all([verdict(), new Promise((resolve) => setTimeout(resolve, 20))]);
  const [during] = await asked;
  expect(during.different).toBe(during.events);
  expect(during.reviews).toBeGreaterThan(0);

  const { log } = getIdentity(home, 'operator').files;
  const review = readFileSync(log, 'utf8')
    .split('\n')
    .findLast((line) => line.includes('review.given'))!;
  appendFileSync(log, `${review.replace(/"seq":(\d+),"sig"/, '"seq":9$1,"sig"')}\n{"at":1`);
  expect(await vacant('sql', query)).toEqual([
    { events: 2 + 3 * verdicts, different: 2 + 3 * verdicts, reviews: verdicts },
  ]);
});

test('a large log is verified once, counted once, and refused as soon as it changes', async () => {
  const { cwd, home, attempt, vacant } = place();
  const path = join(cwd, (await vacant('import', tableFile(drawnRatings(12_000)))).log.path);
  copyFileSync(path, join(cwd, 'var/same again.jsonl'));
  const count = () => attempt('sql', 'select count(*) as n from reviews');
  const stored = () => readdirSync(join(home, 'cache/sql')).map((name) => statSync(join(home, 'cache/sql', name)).ino);
  expect(await count()).toMatchObject({ stdout: '[{"n":12000}]\n', stderr: expect.stringContaining('the same run') });
  const first = stored();
  expect((await count()).stdout).toBe('[{"n":12000}]\n');
  expect(stored()).toEqual(first);

  const { atime, mtime } = statSync(path);
  writeFileSync(path, readFileSync(path, 'utf8').replace('"score":0.9,', '"score":0.1,'));
  utimesSync(path, atime, mtime);
  expect(await count()).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('fails verification') });
});

test('export writes files that read back, and replaces none unasked', async () => {
  const [all] = await Promise.all([lab.vacant('export', 'all.duckdb'), lab.vacant('export', 'events.parquet')]);
  expect(all.tables.map(({ table }: { table: string }) => table)).toContain('sweep_runs');
  const query = `attach 'all.duckdb' as a (read_only);
    select (select count(*) from a.events) as stored, count(*) as parquet from 'events.parquet'`;
  expect(await lab.vacant('sql', query)).toEqual([{ stored: demo.log.events, parquet: demo.log.events }]);
  expect(await lab.attempt('export', 'all.duckdb')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--force'),
  });
});

test("exported CSV keeps users' text as text", async () => {
  const { cwd, vacant } = place();
  await vacant('import', tableFile('=1+1,@a;b,-1,1700000000\n'));
  await vacant(
    'export',
    'out.csv',
    '--query',
    'select reviewer as "=who", target, score - 1 as low, [target] as l from reviews;',
  );
  expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toBe(
    `"'=who","target",low,"l"\n"'=1+1","'@a;b",-1.0,"[""@a;b""]"\n`,
  );
});
