import { join } from 'node:path';
import { sweep } from '../../src/lab/sweep/sweep.ts';
import { planRun } from '../../src/scenarios/plan.ts';
import { measure } from '../../src/scenarios/run.ts';
import { type Bench, cpuMs, elapsedMs, type Figure } from '../frame.ts';

const FLOORS = Array.from({ length: 11 }, (_, step) => step / 10);
const SEEDS = 100;

export default async function* rows({ v_ms, folder }: Bench): AsyncIterable<Figure> {
  const grid = { scenario: 'adversarial', vary: { same_signal_discount_floor: FLOORS }, seeds: SEEDS };
  const figure = (work: string, ms: number): Figure => ({
    work,
    value: ms / v_ms,
    unit: 'V',
    detail: `${ms.toFixed(0)} ms`,
  });

  // Each sweep starts cold threads, and keeps its runs on disk as the command does.
  const alone = await cpuMs(() => sweep({ ...grid, workers: 1, directory: join(folder, 'one') }));
  yield { ...figure('11 floors by 100 seeds, CPU, one thread', alone), target: { at_most: 35_000 } };
  const everyCore = await cpuMs(() => sweep({ ...grid, directory: join(folder, 'all') }));
  yield { ...figure('the same on every core, CPU', everyCore), target: { at_most: 35_000 } };
  yield figure(
    'the same resumed with nothing left to play',
    await elapsedMs(() => sweep({ ...grid, directory: join(folder, 'all') })),
  );

  const bare = await cpuMs(() => {
    for (const same_signal_discount_floor of FLOORS) {
      const plan = planRun('adversarial', { set: { same_signal_discount_floor } });
      for (let seed = 1; seed <= SEEDS; seed++) measure({ ...plan, seed });
    }
  });
  yield { work: 'one thread against a bare loop of the same runs', value: alone / bare, unit: 'times its CPU' };
}
