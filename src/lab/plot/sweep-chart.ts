import type { ParamValue } from '../../engine/events.ts';
import { describeCell } from '../sweep/grid.ts';
import { describeSeeds, formatEstimate } from '../sweep/headline.ts';
import type { Cell, SweepResult } from '../sweep/result.ts';
import { type Chart, SERIES_COLOURS, type SizedPlot } from './chart.ts';
import { dotsPlot, heatmapPlots, legendPlot, linesPlot, type Point, tradePlot } from './panels.ts';
import { pointOf } from './point.ts';

export type ChartKind = 'lines' | 'heatmap' | 'dots' | 'trade';

const EXPLANATIONS: Record<ChartKind, string> = {
  lines: 'Means with 95% bands',
  heatmap: 'Means',
  trade: 'Means with 95% intervals',
  dots: 'Means with 95% intervals',
};

/** A panel for each metric. The number with the most values runs across, and the other parameters tell series apart. */
export function sweepChart(result: SweepResult, metrics: readonly string[], wanted?: ChartKind): Chart {
  const { scenario, set, varied, cells, goal, best } = result;
  const { kind, across, others } = layoutOf(result, wanted === 'trade' && metrics.length < 2 ? 'lines' : wanted);
  const hasLines = kind === 'lines' || kind === 'trade';
  /** The metric that a trade's other metrics are drawn against. */
  const price = kind === 'trade' ? metrics[1] : undefined;
  const isTerse = !hasLines && others.length === 1;
  const seriesOf = ({ params }: Cell): string =>
    others.map((name) => (isTerse ? String(params[name]) : `${name}=${params[name]}`)).join(' ');
  const series = [...new Set(cells.map(seriesOf))];
  if (kind === 'heatmap' && isTerse) series.sort((a, b) => Number(a) - Number(b) || 0);

  const pointsOf = (metric: string): Point[] =>
    cells.map(({ params, metrics: estimates }, index) => {
      const x = across === undefined ? '' : (params[across] as number | string);
      const place = { x, series: seriesOf(cells[index]!), isBest: index === best?.cell };
      return pointOf(estimates[metric]!, describeCell(params), place);
    });
  const boundsOf = (metric: string): number[] =>
    (goal?.subject_to ?? []).filter((bound) => bound.metric === metric).map(({ bound }) => bound);
  function plotsOf(metric: string): SizedPlot[] {
    const points = pointsOf(metric);
    const axes = { xName: across ?? null, seriesName: isTerse ? others[0]! : null, series, bounds: boundsOf(metric) };
    if (kind === 'heatmap') return heatmapPlots(points, axes);
    if (kind === 'trade') return [tradePlot(points, pointsOf(price!), { ...axes, xName: price! }, boundsOf(price!))];
    return [(kind === 'lines' ? linesPlot : dotsPlot)(points, axes)];
  }
  const panels = metrics
    .filter((metric) => metric !== price)
    .map((metric) => ({ title: metric, plots: plotsOf(metric) }));
  const constraints = (goal?.subject_to ?? []).map(({ metric, relation, bound }) => `${metric} ${relation} ${bound}`);
  const provided = constraints.length > 0 ? ` with ${constraints.join(' and ')}` : '';
  return {
    title: varied.length > 0 ? `${scenario} by ${new Intl.ListFormat('en-GB').format(varied)}` : scenario,
    notes: [
      `${EXPLANATIONS[kind]} over ${describeSeeds(result)}, with ${describeCell(set)}.`,
      ...(kind === 'trade' ? [`Points are labelled with their ${across}, where there is room.`] : []),
      ...(goal && best ? [`Marked: the cell to ${goal.direction} ${goal.metric}${provided}.`] : []),
    ],
    legend: hasLines && series.length > 1 ? legendPlot(series) : undefined,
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
  const isLines = series <= SERIES_COLOURS.length && (wanted === undefined ? suitsLines : wanted !== 'heatmap');
  return { kind: isLines ? (wanted ?? 'lines') : 'heatmap', across, others };
}
