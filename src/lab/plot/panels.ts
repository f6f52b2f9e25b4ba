import * as Plot from '@observablehq/plot';
import { formatNumber } from '../sweep/headline.ts';
import { SERIES_COLOURS, type SizedPlot, textWidth } from './chart.ts';
import { type Pair, tradeLabels } from './trade-labels.ts';

/** One cell's estimate of one metric, and where it goes. What was not measured is NaN, which Plot leaves out. */
export interface Point {
  x: number | string;
  series: string;
  mean: number;
  low: number;
  high: number;
  isBest: boolean;
  tip: string;
}

export interface Axes {
  xName: string | null;
  seriesName: string | null;
  series: string[];
  /** Values of the metric that a constraint names. */
  bounds: number[];
}

const WIDTH = 440;
const HEIGHT = 290;
const ROW_PX = 22;
const BOUND = { strokeDasharray: '4 3', strokeOpacity: 0.7 };
const BEST_RING = { filter: 'isBest', r: 7, stroke: 'currentColor', strokeWidth: 1.5 };
const MAX_DOTS = 25;
const MAX_TICKS = 12;
const RAMP_STEPS = 60;

export function linesPlot(points: Point[], { xName, series, bounds }: Axes): SizedPlot {
  const place = { x: 'x', y: 'mean' };
  const isNumeric = typeof points[0]!.x === 'number';
  const sorted = isNumeric ? points.toSorted((a, b) => Number(a.x) - Number(b.x)) : points;
  const xs = [...new Set(sorted.map(({ x }) => x))];
  const label = { label: xName, labelAnchor: 'center', labelArrow: 'none' } as const;
  return {
    width: WIDTH,
    height: HEIGHT,
    marginLeft: 52,
    marginBottom: 42,
    x: { ...label, inset: 8, ...(isNumeric ? numberScale(xs as number[]) : { type: 'point', domain: xs }) },
    y: { label: null, grid: true, nice: true, ticks: 6 },
    color: { domain: series, range: SERIES_COLOURS },
    marks: [
      Plot.ruleY(bounds, BOUND),
      Plot.areaY(sorted, { x: 'x', y1: 'low', y2: 'high', z: 'series', fill: 'series', fillOpacity: 0.2 }),
      ...seriesLines(sorted, series, place),
      xs.length <= MAX_DOTS ? Plot.dot(sorted, { ...place, fill: 'series', r: 2.8, title: 'tip' }) : null,
      Plot.dot(sorted, { ...place, ...BEST_RING }),
    ],
  };
}

/** Later series are dashed, so that one which lies on another leaves it visible. */
function seriesLines(points: readonly Point[], series: readonly string[], place: Plot.LineOptions): Plot.Markish[] {
  return series.map((name, order) => {
    const strokeDasharray = order === 0 ? undefined : `${Math.max(1, 9 - 2 * order)} 4`;
    const own = points.filter((point) => point.series === name);
    return Plot.line(own, { ...place, stroke: 'series', strokeWidth: 2, strokeDasharray });
  });
}

/** A metric against another, cell by cell, with the interval of each as a cross. `across` is the other's points. */
export function tradePlot(
  points: Point[],
  across: Point[],
  { xName, series, bounds }: Axes,
  xBounds: number[],
): SizedPlot {
  const pairs = points
    .map((point, place) => ({ ...point, other: across[place]! }))
    .sort((a, b) => Number(a.x) - Number(b.x) || 0);
  const place = { x: ({ other }: Pair) => other.mean, y: 'mean' };
  const width = { x1: ({ other }: Pair) => other.low, x2: ({ other }: Pair) => other.high };
  return {
    width: WIDTH + 100,
    height: HEIGHT + 70,
    marginLeft: 52,
    marginBottom: 42,
    x: { label: xName, labelAnchor: 'center', labelArrow: 'none', nice: true, inset: 12 },
    y: { label: null, grid: true, nice: true, ticks: 6, insetTop: 12, insetBottom: 8 },
    color: { domain: series, range: SERIES_COLOURS },
    marks: [
      Plot.ruleY(bounds, BOUND),
      Plot.ruleX(xBounds, BOUND),
      Plot.ruleX(pairs, { x: place.x, y1: 'low', y2: 'high', stroke: 'series', strokeOpacity: 0.5 }),
      Plot.ruleY(pairs, { y: 'mean', ...width, stroke: 'series', strokeOpacity: 0.5 }),
      ...seriesLines(pairs, series, place),
      Plot.dot(pairs, { ...place, fill: 'series', r: 2.8, title: 'tip' }),
      pairs.length <= MAX_DOTS * series.length ? tradeLabels(pairs) : null,
      Plot.dot(pairs, { ...place, ...BEST_RING }),
    ],
  };
}

/** Values such as 0, 10, 100, 1000 would crowd at one end of an even scale. */
function numberScale(xs: readonly number[]): Plot.ScaleOptions {
  const positive = xs.filter((x) => x > 0);
  const isCrowded = positive.length >= 3 && xs[0]! >= 0 && xs.at(-1)! >= 8 * xs[(xs.length - 1) >> 1]!;
  if (!isCrowded)
    return xs.every(Number.isInteger) && xs.length <= MAX_TICKS ? { ticks: [...xs], tickFormat: '~s' } : {};
  const ticks = xs.length <= MAX_TICKS ? { ticks: [...xs], tickFormat: String } : {};
  return xs[0] === 0 ? { type: 'symlog', constant: positive[0]!, ...ticks } : { type: 'log', ...ticks };
}

/** A row for each series, with its interval as a bar. */
export function dotsPlot(points: Point[], { series, bounds }: Axes, width = WIDTH): SizedPlot {
  const marginLeft = textWidth(series) + 14;
  const place = { x: 'mean', y: 'series' };
  return {
    width: Math.max(width, marginLeft + 200),
    height: series.length * ROW_PX + 36,
    marginLeft,
    marginTop: 6,
    marginBottom: 30,
    x: { label: null, grid: true, nice: true, ticks: 5, inset: 6 },
    y: { label: null, type: 'point', domain: series, tickSize: 0 },
    marks: [
      Plot.ruleX(bounds, BOUND),
      Plot.ruleY(points, { y: 'series', x1: 'low', x2: 'high', stroke: SERIES_COLOURS[0], strokeWidth: 2 }),
      Plot.dot(points, { ...place, fill: SERIES_COLOURS[0], r: 3.5, title: 'tip' }),
      Plot.dot(points, { ...place, ...BEST_RING }),
    ],
  };
}

/** The map, and below it the key to its colours. */
export function heatmapPlots(points: Point[], { xName, seriesName, series }: Axes): SizedPlot[] {
  const measured = points.filter(({ mean }) => !Number.isNaN(mean));
  const means = measured.map(({ mean }) => mean);
  const low = means.length > 0 ? Math.min(...means) : 0;
  const span = Math.max(low, ...means) - low || 1;
  const color = { type: 'linear', scheme: 'viridis', domain: [low, low + span] } as const;
  const xs = [...new Set(points.map(({ x }) => x))];
  if (typeof xs[0] === 'number') xs.sort((a, b) => Number(a) - Number(b));
  const marginLeft = textWidth(series) + 36;
  const isSmall = xs.length <= MAX_TICKS && series.length <= 2 * MAX_TICKS;
  const columnPx = Math.max(44, textWidth(xs.map(String)) + 6);
  const width = marginLeft + 20 + Math.max(360, isSmall ? xs.length * columnPx : 0);
  const place = { x: 'x', y: 'series' };
  const ink = ({ mean }: Point): string => (mean > low + 0.6 * span ? 'black' : 'white');
  const map: SizedPlot = {
    width,
    height: Math.min(600, Math.max(120, series.length * 26)) + 50,
    marginLeft,
    marginTop: 8,
    marginBottom: 42,
    padding: 0,
    x: { label: xName, type: 'band', round: false, domain: xs, ticks: thinned(xs, MAX_TICKS), tickFormat: String },
    y: {
      label: seriesName,
      type: 'band',
      round: false,
      domain: series.toReversed(),
      ticks: thinned(series, 2 * MAX_TICKS),
    },
    color,
    marks: [
      Plot.cell(measured, { ...place, fill: 'mean', title: 'tip', shapeRendering: 'crispEdges' }),
      isSmall
        ? Plot.text(measured, {
            ...place,
            text: ({ mean }) => formatNumber(mean),
            fill: ink,
            fontSize: 10,
            pointerEvents: 'none',
          })
        : null,
      Plot.cell(measured, { ...place, filter: 'isBest', stroke: '#d55e00', strokeWidth: 3, inset: 1.5 }),
    ],
  };
  const steps = Array.from({ length: RAMP_STEPS }, (_, step) => low + (span * step) / RAMP_STEPS);
  const ramp = { x1: Plot.identity, x2: (value: number) => value + span / RAMP_STEPS, fill: Plot.identity };
  const marks = [Plot.rect(steps, { ...ramp, shapeRendering: 'crispEdges' })];
  return [map, { width, height: 40, marginLeft, marginTop: 6, marginBottom: 24, x: { ticks: 5 }, color, marks }];
}

function thinned<Value>(values: readonly Value[], most: number): Value[] {
  return values.filter((_, place) => place % Math.ceil(values.length / most) === 0);
}

export function legendPlot(series: readonly string[]): SizedPlot {
  const itemPx = textWidth(series) + 36;
  const across = Math.max(1, Math.min(series.length, Math.floor((2 * WIDTH) / itemPx)));
  const [width, height] = [across * itemPx, Math.ceil(series.length / across) * ROW_PX];
  const items = series.map((name, place) => ({
    name,
    x: 6 + (place % across) * itemPx,
    y: (Math.floor(place / across) + 0.5) * ROW_PX,
  }));
  return {
    width,
    height,
    x: { type: 'identity', axis: null },
    y: { type: 'identity', axis: null },
    color: { domain: [...series], range: SERIES_COLOURS },
    marks: [
      Plot.dot(items, { x: 'x', y: 'y', fill: 'name', r: 5 }),
      Plot.text(items, { x: 'x', y: 'y', text: 'name', textAnchor: 'start', dx: 10 }),
    ],
  };
}
