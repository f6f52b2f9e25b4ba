import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordMetrics } from '../../lab/metrics/metric-records.ts';
import { type MetricSeries, metricSeries } from '../../lab/metrics/metric-series.ts';
import type { TimedMetrics } from '../../net/metrics/timed-metrics.ts';
import type { JobContext, Query } from '../protocol.ts';
import { logPath } from './catalogue.ts';
import { cachedForLog } from './log-cache.ts';

export type Timing = { at: number } & TimedMetrics['metrics'];

const POINTS = 30;
const TIMED_CALLS = 500;
const MOST_TIMINGS = 100;

export function series({ log = '' }: Query, context: JobContext): Promise<MetricSeries> {
  const path = logPath(log, context);
  return cachedForLog(context.home, path, 'series', () => metricSeries(path, POINTS));
}

/** The history that `vacant metrics` keeps, oldest first. */
export function timings(_: Query, { directory }: JobContext): Timing[] {
  const path = join(directory, 'metrics', 'history.jsonl');
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines.flatMap(timingIn).slice(-MOST_TIMINGS);
}

function timingIn(line: string): Timing[] {
  try {
    const { format, at, metrics } = JSON.parse(line);
    return format === 1 ? [{ at, ...metrics }] : [];
  } catch {
    // A line that a crash cut short holds no measurement.
    return [];
  }
}

export async function measure(_: Query, { directory, home, signal }: JobContext): Promise<TimedMetrics> {
  const { measureTimedMetrics } = await import('../../net/metrics/timed-metrics.ts');
  const timed = await measureTimedMetrics(home, TIMED_CALLS, signal);
  recordMetrics(directory, { at: Date.now(), node: process.version, log: null, ...timed });
  return timed;
}
