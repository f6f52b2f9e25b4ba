import { formatEstimate } from '../sweep/headline.ts';
import type { Estimate } from '../sweep/statistics.ts';
import type { Point } from './panels.ts';

export function pointOf(estimate: Estimate, label: string, place: Pick<Point, 'x' | 'series' | 'isBest'>): Point {
  const mean = estimate.mean ?? Number.NaN;
  const [low, high] = estimate.ci95 ?? [mean, mean];
  return { ...place, mean, low, high, tip: `${label}\n${formatEstimate(estimate)}, n=${estimate.n}` };
}
