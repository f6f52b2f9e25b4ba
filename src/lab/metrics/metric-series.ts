import type { Entry } from '../../engine/events.ts';
import { type LogMetrics, logMetrics } from '../../projections/metrics.ts';
import type { Replay } from '../../scenarios/replay.ts';
import { readLog } from '../../store/follow-log.ts';
import { homeEntries, readHomeWorld } from '../../store/home-world.ts';
import { replayLog } from '../replay-log.ts';

/** The five metrics after the first `position` events. `at` is the log's own time, in milliseconds. */
export type MetricPoint = { position: number; at: number } & LogMetrics;

export interface MetricSeries {
  log: { path: string; events: number; root: string | null };
  metrics: LogMetrics;
  series: MetricPoint[];
}

/** A verified log's metrics at its end, and at up to `points` places spaced evenly by event, the end among them. */
export async function metricSeries(path: string, points: number): Promise<MetricSeries> {
  const events = points > 1 ? countEvents(path) : 0;
  const places = placesAmong(events, points);
  const series: MetricPoint[] = [];
  const { replay, report } = await replayLog(path, {
    onPosition(soFar, position) {
      if (position < events && places.has(position)) series.push({ position, at: soFar.world.now, ...read(soFar) });
    },
  });
  const metrics = read(replay);
  if (points > 0) series.push({ position: report.events, at: replay.world.now, ...metrics });
  return { log: { path, events: report.events, root: report.root }, metrics, series };
}

/** The same for all of a home's logbooks and `others`, merged as for reputation. No one root covers them. */
export function homeMetricSeries(home: string, others: readonly Entry[], points: number): MetricSeries {
  let events = 0;
  for (const _ of homeEntries(home, others)) events++;
  const places = placesAmong(events, points);
  const series: MetricPoint[] = [];
  let position = 0;
  const world = readHomeWorld(home, {
    others,
    onEntry(_, soFar) {
      if (++position < events && places.has(position)) series.push({ position, at: soFar.now, ...logMetrics(soFar) });
    },
  });
  const metrics = logMetrics(world);
  if (points > 0) series.push({ position, at: world.now, ...metrics });
  return { log: { path: home, events: position, root: null }, metrics, series };
}

function placesAmong(events: number, points: number): Set<number> {
  return new Set(Array.from({ length: points }, (_, index) => Math.ceil(((index + 1) * events) / points)));
}

function read({ world, meter }: Replay): LogMetrics {
  return logMetrics(world, meter?.sharesController);
}

function countEvents(path: string): number {
  let events = 0;
  for (const { position } of readLog(path)) events = position;
  return events;
}
