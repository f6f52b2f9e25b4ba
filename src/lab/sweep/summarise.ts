import type { Settings } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { describeCell, type Grid } from './grid.ts';
import type { Cell } from './result.ts';
import { byMetric, metricNames, type Sample } from './sample.ts';

/**
 * For each cell, the index of the one that it is compared with: the cell with the baseline's values and otherwise its
 * own. Without a baseline, the first cell.
 */
export function baselinesOf({ cells }: Grid, baseline: Settings): (number | undefined)[] {
  if (Object.keys(baseline).length === 0) return cells.map(() => 0);
  const indexes = new Map(cells.map((cell, index) => [JSON.stringify(cell), index]));
  const found = cells.map((cell) => indexes.get(JSON.stringify({ ...cell, ...baseline })));
  if (found.some((index) => index !== undefined)) return found;
  const message = `No cell has ${describeCell(baseline)}. A baseline names values that the sweep varies.`;
  throw new VacantError('bad_baseline', message, 'usage');
}

export function summarise(
  cells: readonly Settings[],
  samples: readonly Sample[],
  baselines: readonly (number | undefined)[],
): Cell[] {
  const names = metricNames(samples);
  return cells.map((params, index) => {
    const sample = samples[index]!;
    const from = baselines[index] ?? index;
    return {
      params,
      metrics: byMetric(names, (name) => sample.estimate(name)),
      difference:
        from === index ? null : { from, metrics: byMetric(names, (name) => sample.difference(name, samples[from]!)) },
    };
  });
}
