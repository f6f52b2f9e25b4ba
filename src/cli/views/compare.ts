import type { ComparedCell, CompareResult } from '../../lab/attack/compare-result.ts';
import { describeCell } from '../../lab/sweep/grid.ts';
import { describeSeeds, formatNumber } from '../../lab/sweep/headline.ts';
import { bold, dim, table, type View } from '../command.ts';

export function* compareView(result: CompareResult): View {
  const { scenario, set, mechanisms, attacks, cells } = result;
  yield [bold(scenario), ` with ${describeCell(set)}, ${describeSeeds(result)}`];
  const rows = attacks.map(({ name, metric, is_damage }) => [
    name,
    dim(is_damage ? `${metric} ↓` : metric),
    ...cells.filter(({ attack }) => attack === name).map(cellText),
  ]);
  yield table(['attack', 'metric', ...mechanisms], rows);
  yield '';
  yield dim(`± reaches the far end of the 95% interval; ↓ lower is better. Kept as sweep ${result.sweep}.`);
}

function cellText({ value: { mean, ci95 } }: ComparedCell): string | null {
  if (mean === null) return null;
  return formatNumber(mean) + (ci95 === null ? '' : ` ±${Math.max(mean - ci95[0], ci95[1] - mean).toFixed(3)}`);
}
