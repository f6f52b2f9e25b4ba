import { metricNamed, metricsOfGoal } from './goal.ts';
import type { SweepResult } from './result.ts';
import type { Estimate } from './statistics.ts';

/**
 * The metrics worth showing: those that were asked for, else the goal's, else those that the parameters move, with the
 * ones whose change stands out most from the noise first.
 */
export function headlineMetrics({ cells, goal }: SweepResult, asked: readonly string[], most: number): string[] {
  const names = Object.keys(cells[0]!.metrics);
  if (asked.length > 0) return [...new Set(asked.map((name) => metricNamed(name, names)))];
  if (goal !== null) return metricsOfGoal(goal);
  const measured = names.filter((name) => cells.some(({ metrics }) => metrics[name]!.n > 0));
  const plain = measured.filter((name) => !name.includes('.'));
  const movement = new Map(plain.map((name) => [name, movementOf(cells.map(({ metrics }) => metrics[name]!))]));
  const moved = plain.filter((name) => movement.get(name)! > 0).sort((a, b) => movement.get(b)! - movement.get(a)!);
  return moved.length > 0 ? moved.slice(0, most) : plain.length > 0 ? plain : measured;
}

/** From 0, for means that are all alike, towards 1 for a spread that dwarfs their intervals. */
function movementOf(estimates: readonly Estimate[]): number {
  const means = estimates.flatMap(({ mean }) => mean ?? []);
  const spread = Math.max(...means) - Math.min(...means);
  const widest = Math.max(...estimates.map(({ ci95 }) => (ci95 === null ? 0 : ci95[1] - ci95[0])));
  return spread === 0 ? 0 : spread / (spread + widest);
}

export function formatNumber(value: number): string {
  if (Math.abs(value) >= 1000) return value.toFixed(0);
  return value !== 0 && Math.abs(value) < 0.0005 ? value.toExponential(1) : value.toFixed(3);
}

export function formatEstimate({ mean, ci95 }: Estimate): string {
  if (mean === null) return '-';
  return ci95 === null ? formatNumber(mean) : `${formatNumber(mean)} [${ci95.map(formatNumber).join(', ')}]`;
}

export function describeSeeds({ seeds, first_seed }: { seeds: number; first_seed: number }): string {
  return seeds === 1 ? `seed ${first_seed}` : `seeds ${first_seed} to ${first_seed + seeds - 1}`;
}
