import type { Cell } from '../sweep/result.ts';

/** Where there is no attacker there is no damage, and what counts is how well the honest are ranked. */
const PEACETIME_METRIC = 'rank_correlation';

/** The metric that judges one attack's cells: its own measure of damage, if it did any that can be measured. */
export function judgingMetric(cells: readonly Cell[], damage: string): string {
  const isMeasured = (metric: string): boolean => cells.some(({ metrics }) => (metrics[metric]?.n ?? 0) > 0);
  return !isMeasured(damage) && isMeasured(PEACETIME_METRIC) ? PEACETIME_METRIC : damage;
}
