import type { ParamValue } from '../../engine/events.ts';
import { describeCell } from '../sweep/grid.ts';
import { describeSeeds, formatEstimate } from '../sweep/headline.ts';
import type { Cell, SweepResult } from '../sweep/result.ts';
import { type Chart, type Panel, SERIES_COLOURS } from './chart.ts';
import { dotsPlot, heatmapPlots, legendPlot, linesPlot } from './panels.ts';
import { pointOf } from './point.ts';

export type ChartKind = 'lines' | 'heatmap' | 'dots';

const EXPLANATIONS: Record<ChartKind, string> = {
  lines: 'Means with 95% bands',
  heatmap: 'Means',
  dots: 'Means with 95% intervals',
};

/** A panel for each metric. The number with the most values runs across, and the other parameters tell series apart. */
export function sweepChart(result: SweepResult, metrics: readonly string[], wanted?: ChartKind): Chart {
  const { scenario, set, varied, cells, goal, best } = result;
  const { kind, across, others } = layoutOf(result, wanted);
  const isTerse = kind !== 'lines' && others.length === 1;
  const seriesOf = ({ params }: Cell): string =>
    others.map((name) => (isTerse ? String(params[name]) : `${name}=${params[name]}`)).join(' ');
  const series = [...new Set(cells.map(seriesOf))];
  if (kind === 'heatmap' && isTerse) series.sort((a, b) => Number(a) - Number(b) || 0);

  const panels = metrics.map((metric): Panel => {
    const points = cells.map((cell, index) => {
      const x = across === undefined ? 0 : (cell.params[across] as number | string);
      return pointOf(cell.metrics[metric]!, describeCell(cell.params), {
        x,
        series: seriesOf(cell),
        isBest: index === best?.cell,
      });
    });
    const bounds = (goal?.subject_to ?? []).filter((bound) => bound.metric === metric).map(({ bound }) => bound);
    const axes = { xName: across ?? null, seriesName: isTerse ? others[0]! : null, series, bounds };
    const plots =
      kind === 'heatmap' ? heatmapPlots(points, axes) : [(kind === 'lines' ? linesPlot : dotsPlot)(points, axes)];
    return { title: metric, plots };
  });
  const constraints = (goal?.subject_to ?? []).map(({ metric, relation, bound }) => `${metric} ${relation} ${bound}`);
  const provided = constraints.length > 0 ? ` with ${constraints.join(' and ')}` : '';
  return {
    title: varied.length > 0 ? `${scenario} by ${varied.join(' and ')}` : scenario,
    notes: [
      `${EXPLANATIONS[kind]} over ${describeSeeds(result)}, with ${describeCell(set)}.`,
      ...(goal && best ? [`Marked: the cell to ${goal.direction} ${goal.metric}${provided}.`] : []),
    ],
    legend: kind === 'lines' && series.length > 1 ? legendPlot(series) : undefined,
    panels,
    table: [
      [...varied, ...metrics],
      ...cells.map((cell) => [
        ...varied.map((name) => String(cell.params[name])),
        ...metrics.map((name) => formatEstimate(cell.metrics[name]!)),
      ]),
    ],
  };
}

function layoutOf(
  { varied, cells }: SweepResult,
  wanted?: ChartKind,
): { kind: ChartKind; across?: string; others: string[] } {
  const count = (key: (cell: Cell) => ParamValue): number => new Set(cells.map(key)).size;
  const sizeOf = (name: string): number => count(({ params }) => params[name]!);
  const isNumber = (name: string): boolean => typeof cells[0]!.params[name] === 'number';
  const moving = varied.filter((name) => sizeOf(name) > 1);
  const [across] = moving.toSorted((a, b) => Number(isNumber(b)) - Number(isNumber(a)) || sizeOf(b) - sizeOf(a));
  if (across === undefined || wanted === 'dots') return { kind: 'dots', others: moving };

  const others = moving.filter((name) => name !== across);
  const series = count(({ params }) => JSON.stringify(others.map((name) => params[name])));
  // A design's cells need not make a grid, and then there is little for a line or a map to join.
  const isScattered = 2 * cells.length <= series * sizeOf(across);
  if (wanted === undefined && (isScattered || (others.length === 0 && !isNumber(across))))
    return { kind: 'dots', others: moving };
  const suitsLines = isNumber(across) && !(others.length === 1 && isNumber(others[0]!));
  const isLines = series <= SERIES_COLOURS.length && (wanted === undefined ? suitsLines : wanted === 'lines');
  return { kind: isLines ? 'lines' : 'heatmap', across, others };
}
