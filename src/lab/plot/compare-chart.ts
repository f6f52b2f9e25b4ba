import type { CompareResult } from '../attack/compare-result.ts';
import { describeCell } from '../sweep/grid.ts';
import { describeSeeds, formatEstimate } from '../sweep/headline.ts';
import type { Cell } from '../sweep/result.ts';
import type { Chart, SizedPlot } from './chart.ts';
import { dotsPlot, type Point } from './panels.ts';
import { pointOf } from './point.ts';

const PANEL_WIDTH = 340;

/** One attack's mechanisms, on a scale that holds every estimate in `alike`. */
export function attackPlot(points: Point[], alike: Cell['metrics'][string][], isDamage: boolean): SizedPlot {
  const ends = alike.flatMap(({ ci95, mean }) => ci95 ?? mean ?? []);
  const bounds = isDamage ? [0] : [];
  const series = points.map((point) => point.series);
  const plot = dotsPlot(points, { xName: null, seriesName: null, series, bounds }, PANEL_WIDTH);
  const domain = ends.length === 0 ? undefined : [Math.min(...ends, ...bounds), Math.max(...ends, ...bounds)];
  return { ...plot, x: { ...plot.x, domain, ticks: 3 } };
}

/** A panel for each attack. Panels of one metric share a scale, so that attacks can be compared as well. */
export function compareChart(result: CompareResult): Chart {
  const { scenario, set, mechanisms, attacks, cells } = result;
  const against = (name: string): CompareResult['cells'] => cells.filter(({ attack }) => attack === name);
  const panels = attacks.map(({ name, metric, is_damage }) => {
    const points = against(name).map(({ mechanism, value }) =>
      pointOf(value, mechanism, { x: 0, series: mechanism, isBest: false }),
    );
    const alike = cells.flatMap((cell) => (cell.metric === metric ? cell.value : []));
    return { title: `${name}: ${metric}${is_damage ? ' ↓' : ''}`, plots: [attackPlot(points, alike, is_damage)] };
  });
  return {
    title: `${scenario}: mechanisms against attacks`,
    notes: [`Means with 95% intervals over ${describeSeeds(result)}, with ${describeCell(set)}. ↓ lower is better.`],
    panels,
    table: [
      ['attack', 'metric', ...mechanisms],
      ...attacks.map(({ name, metric }) => [name, metric, ...against(name).map(({ value }) => formatEstimate(value))]),
    ],
  };
}
