import { judgingMetric } from '../../lab/attack/damage-metric.ts';
import type { Chart } from '../../lab/plot/chart.ts';
import { attackPlot } from '../../lab/plot/compare-chart.ts';
import { pointOf } from '../../lab/plot/point.ts';
import { describeCell } from '../../lab/sweep/grid.ts';
import type { Cell, SweepResult } from '../../lab/sweep/result.ts';
import type { ScenarioCard } from '../jobs/catalogue.ts';

/** One attack, with a cell for each mechanism. */
export interface AttackRow {
  name: string;
  metric: string;
  /** False where the reader chose the metric, or there is no attacker. */
  isDamage: boolean;
  cells: Cell[];
}

type Attack = ScenarioCard['attacks'][number];

function attackOf(cell: Cell, sweep: SweepResult, card: ScenarioCard): Attack | undefined {
  const { mechanism: _, ...params } = cell.params;
  const played = { ...sweep.set, ...params };
  return card.attacks.find(({ set }) =>
    Object.keys({ ...params, ...set }).every((name) => {
      const usual = card.params[name]?.default;
      return (played[name] ?? usual) === (set[name] ?? usual);
    }),
  );
}

/** Empty unless each cell is a mechanism against a named attack, as `vacant compare` makes them. */
export function attackRows(sweep: SweepResult, card: ScenarioCard | undefined, asked?: string): AttackRow[] {
  if (card === undefined || !sweep.varied.includes('mechanism')) return [];
  const groups = new Map<Attack, Cell[]>();
  for (const cell of sweep.cells) {
    const attack = attackOf(cell, sweep, card);
    if (!attack?.damage) return [];
    groups.set(attack, [...(groups.get(attack) ?? []), cell]);
  }
  return [...groups].map(([{ name, damage }, cells]) => {
    const metric = asked ?? judgingMetric(cells, damage!);
    return { name, metric, isDamage: metric === damage, cells };
  });
}

/** A panel for each attack. Panels of one metric share a scale. */
export function attackPanels(rows: readonly AttackRow[]): Chart['panels'] {
  return rows.map(({ name, metric, isDamage, cells }) => {
    const points = cells.map(({ params, metrics }) =>
      pointOf(metrics[metric]!, describeCell(params), { x: 0, series: String(params.mechanism), isBest: false }),
    );
    const alike = rows.flatMap((row) => (row.metric === metric ? row.cells.map((cell) => cell.metrics[metric]!) : []));
    return { title: `${name}: ${metric}`, plots: [attackPlot(points, alike, isDamage)] };
  });
}
