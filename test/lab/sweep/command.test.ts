import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { measuresOf } from '../../../src/lab/sweep/sample.ts';
import { listSweeps, readSweep } from '../../../src/lab/sweep/store.ts';
import { sqlText, withDatabase } from '../../../src/store/sql/database.ts';
import { onTerminal, run, runVacant, start, vacantCommand } from '../../support/index.ts';
import { stallingFolder } from '../stalling-scenario.ts';

const FLOORS = ['sweep', 'adversarial', '--vary', 'same_signal_discount_floor=0:1:0.5', '--seeds', '12'];

test('one thread and two print the same bytes, and a row is what demo gives', async () => {
  const one = await runVacant([...FLOORS, '--workers', '1', '--out', 'runs.csv']);
  const two = await runVacant([...FLOORS, '--workers', '2', '--out', 'new/runs.parquet']);
  expect(two).toMatchObject({ code: 0, stdout: one.stdout, stderr: '' });
  const result = one.json();
  expect(result).toMatchObject({ scenario: 'adversarial', seeds: 12, cells: { length: 3 } });

  const directory = join(one.cwd, 'var');
  expect(listSweeps(directory).map((id) => readSweep(directory, id))).toEqual([result]);
  const lines = readFileSync(join(directory, 'sweeps', result.id, 'runs.jsonl'), 'utf8')
    .trim()
    .split('\n');
  const row = JSON.parse(lines[16]);
  expect(row).toMatchObject({ cell: 1, seed: 5, params: { same_signal_discount_floor: 0.5 } });
  const demo = await runVacant(['demo', 'adversarial', '--seed', '5', '--set', 'same_signal_discount_floor=0.5']);
  expect(row.metrics).toEqual(measuresOf(demo.json().metrics));

  for (const path of [join(one.cwd, 'runs.csv'), join(two.cwd, 'new/runs.parquet')]) {
    const query = `select count(*), avg(ring_inflation), any_value(typeof(non_ring_outrank_ring))
      from ${sqlText(path)} where same_signal_discount_floor = 0.5`;
    const rows = await withDatabase(async ({ connection }) => (await connection.runAndReadAll(query)).getRows());
    expect(rows).toEqual([[12n, expect.closeTo(result.cells[1].metrics.ring_inflation.mean, 7), 'BOOLEAN']]);
  }
});

test.each(['SIGINT', 'SIGKILL'])('after %s and a torn write, a sweep resumes to the same result', async (signal) => {
  const { cwd, stalled, release } = stallingFolder();
  const args = ['sweep', 'stalling.js', '--seeds', '30', '--workers', '1'];
  const first = start(vacantCommand(args), { cwd });
  await stalled();
  first.child.kill(signal);
  expect(await first.finished).toMatchObject({ signal, stdout: '' });
  expect(listSweeps(join(cwd, 'var'))).toEqual([]);
  const kept = readdirSync(join(cwd, 'var'), { recursive: true }).find((path) => path.endsWith('.runs'));
  appendFileSync(join(cwd, 'var', kept), '[[30,{"draw":0.');

  release();
  const resumed = await runVacant(args, { cwd });
  expect(resumed.stderr).toMatch(/^Reused [1-7] finished runs and played 2[3-9]\./);
  expect(await runVacant([...args, '--fresh'], { cwd })).toMatchObject({ stdout: resumed.stdout, stderr: '' });
});

test('a terminal gets a table, the best cell and the way to rerun it', async () => {
  const { stdout } = await run(onTerminal(vacantCommand([...FLOORS, '--minimize', 'ring_weight_ratio'])), {
    env: { NO_COLOR: '1' },
  });
  expect(stdout).toMatch(/^1 +1\.000 \[1\.000, 1\.000\]/m);
  expect(stdout).toContain('Best: same_signal_discount_floor=0, confirmed on seeds 13 to 24');
  expect(stdout).toContain('vacant demo adversarial --seed 1 --set same_signal_discount_floor=0');
});

test.each([
  [['--out', 'runs.xlsx'], 2, '.csv or .parquet'],
  [['--plot', '/dev/null/chart.svg'], 1, 'a file stands where a folder is needed'],
  [['--design', 'a.csv', '--out', './a.csv'], 2, 'would overwrite the design'],
  [['--subject-to', 'ring_inflation'], 2, '--maximize'],
  [['--minimize', 'ring_inflation', '--subject-to', 'ring_inflation'], 2, 'in quotes'],
  [['--vary', 'lookalikes=7'], 2, 'lookalikes must be at most'],
  [['--minimize', 'ring_inflation', '--subject-to', 'ring_weight_ratio>2'], 1, 'No cell'],
])('%j ends with %d', async (args, code, message) => {
  expect(await runVacant([...FLOORS, ...args])).toMatchObject({ code, stderr: expect.stringContaining(message) });
});
