import { expect, test } from 'vitest';
import { sweep } from '../../../src/lab/sweep/sweep.ts';
import { toyScenario } from '../toy-scenario.ts';

const scenario = toyScenario(({ x, y, luck, noise }) => ({
  gain: x + 10 * y + luck,
  price: x,
  lucky: luck > 0,
  noise,
}));

test('cells share their seeds, so a difference is far sharper than either mean', async () => {
  const { result, rows } = await sweep({ scenario, vary: { x: [0, 0.25] }, seeds: '500:529' });
  const [first, second] = result.cells;
  expect(second.metrics.gain.ci95[1] - second.metrics.gain.ci95[0]).toBeGreaterThan(0.5);
  expect(second.difference).toMatchObject({ from: 0, metrics: { gain: { mean: 0.25, ci95: [0.25, 0.25], n: 30 } } });
  expect(first.difference).toBeNull();
  const own = [...rows()].filter(({ cell }) => cell === 0);
  expect(own.map(({ seed }) => seed)).toEqual(Array.from({ length: 30 }, (_, index) => 500 + index));
  expect(first.metrics.lucky.mean).toBeCloseTo(own.filter(({ metrics }) => metrics.lucky === true).length / 30);
});

test('a baseline pairs each cell with its like', async () => {
  const { result } = await sweep({ scenario, vary: { x: '0,1', y: '0,1' }, baseline: { y: 1 }, seeds: 2 });
  const differences = result.cells.map(
    ({ difference }) => difference && [difference.from, difference.metrics.gain.mean],
  );
  expect(differences).toEqual([[1, -10], null, [3, -10], null]);
  await expect(sweep({ scenario, vary: { x: '0,1' }, baseline: { x: 2 } })).rejects.toThrow('No cell has x=2');
});

test.each([
  [{ maximize: 'gain' }, 4],
  [{ minimize: 'GAIN' }, 0],
  [{ maximize: 'gain', subjectTo: ['price <= 2'] }, 2],
  [{ maximize: 'gain', subjectTo: ['price<2'] }, 1],
  [{ minimize: 'gain', subjectTo: ['price>2', 'price>=0'] }, 3],
])('%j picks x=%d, and confirms it on the next seeds', async (goal, x) => {
  const { best } = (await sweep({ scenario, vary: { x: '0:4' }, seeds: 10, ...goal })).result;
  const again = await sweep({ scenario, set: { x }, seeds: '11:20' });
  expect(best).toMatchObject({ params: { x }, ties: [], confirmed: true, confirmation: { first_seed: 11, seeds: 10 } });
  expect(best.confirmation.metrics.gain).toEqual(again.result.cells[0].metrics.gain);
});

test('a cell that met its bound by luck is not confirmed', async () => {
  const { best } = (
    await sweep({ scenario, vary: { x: '0:99' }, seeds: 16, maximize: 'noise', subjectTo: ['noise>0.45'] })
  ).result;
  expect(best.metrics.noise.mean).toBeGreaterThan(0.45);
  expect(best).toMatchObject({ confirmed: false, confirmation: { constraints_hold: false } });
});

test('equal cells are ties, and an unmeasured or unmet goal has no best', async () => {
  const best = async (goal) => (await sweep({ scenario, vary: { z: '0:2' }, seeds: 3, ...goal })).result.best;
  expect(await best({ maximize: 'gain' })).toMatchObject({ cell: 0, ties: [1, 2] });
  expect(await best({ maximize: 'graduation_rate' })).toBeNull();
  expect(await best({ maximize: 'gain', subjectTo: ['price>0'] })).toBeNull();
});

test('a wrong metric stops after one run, and too many runs before any', async () => {
  let runs = 0;
  const counted = toyScenario(() => ({ gain: runs++ }));
  await expect(sweep({ scenario: counted, vary: { x: '0:100' }, seeds: 10_000 })).rejects.toThrow('limit is 1000000');
  expect(runs).toBe(0);
  await expect(sweep({ scenario: counted, seeds: 1000, maximize: 'gian' })).rejects.toThrow('Did you mean gain?');
  expect(runs).toBe(1);
});

test('a failing run is named by its seed and cell', async () => {
  const failing = toyScenario(({ x }) => ({ gain: x === 2 ? null.field : 0 }));
  await expect(sweep({ scenario: failing, vary: { x: '1:3' }, seeds: '7:9' })).rejects.toThrow(
    'toy failed at seed 7 with x=2: TypeError',
  );
});
