import { existsSync } from 'node:fs';
import { newestRun, recordMetrics } from '../../lab/metrics/metric-records.ts';
import {
  homeMetricSeries,
  type MetricPoint,
  type MetricSeries,
  metricSeries,
} from '../../lab/metrics/metric-series.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Site } from '../../net/actions/site.ts';
import { type LogMetrics, UNTIMED_METRICS } from '../../projections/metrics.ts';
import type { Metrics } from '../../scenarios/scenario.ts';
import { findIdentity } from '../../store/home.ts';
import { argument, defineCommand, dim, flag, table, type View } from '../command.ts';
import { varFlag } from '../options/settings.ts';
import { registryFlag, siteOf } from '../options/site.ts';
import { metricText } from '../views/run-result.ts';

const WITHOUT_A_LOG: Record<keyof LogMetrics, null> = {
  reputation_distribution: null,
  cold_start_uplift: null,
  same_controller_detection_rate: null,
  lineage_depth_distribution: null,
  graduation_rate: null,
};
const UNITS: Record<string, string> = { dispatch_p99_latency: ' ms', signature_verify_throughput: ' a second' };

export default defineCommand({
  details: 'Five metrics come from a log. Three are measured now, on throwaway vacants, and added to a history.',
  examples: ['vacant metrics | jq .metrics', 'vacant metrics self_replication --points 50 --log-only | jq .series'],
  params: {
    which: argument.text(
      'log',
      'A log file, a scenario that was run, or a vacant for its whole home. Default: the newest run',
      {
        required: false,
      },
    ),
    points: flag.integer('points', 'Points in the time series', { default: 10, min: 0, max: 10_000, placeholder: 'N' }),
    calls: flag.integer('calls', 'Signed calls to time', { default: 500, min: 100, max: 100_000, placeholder: 'N' }),
    logOnly: flag.toggle('log-only', 'Times and records nothing, so the output depends on the log alone'),
    directory: varFlag,
    registry: registryFlag,
  },
  async run({ which, points, calls, logOnly, directory, registry }, context) {
    const site = siteOf(context, registry);
    const { home } = site;
    const logged = await seriesOf(which, site, directory, points);
    if (logged === undefined) {
      const message = `There is no run in ${directory}. Name a log, or make one with \`vacant demo self_replication\`.`;
      if (logOnly) throw new VacantError('no_log', message);
      context.warn(`${message} Until then, five metrics are not measured.`);
    }
    const timed = logOnly
      ? undefined
      : await (await import('../../net/metrics/timed-metrics.ts')).measureTimedMetrics(
          home,
          calls,
          context.stopSignal(),
        );
    const metrics = { ...(logged?.metrics ?? WITHOUT_A_LOG), ...(timed?.metrics ?? UNTIMED_METRICS) };
    const record = { log: logged?.log ?? null, metrics, measured: timed?.measured ?? null };
    const history = timed ? recordMetrics(directory, { at: Date.now(), node: process.version, ...record }) : null;
    const series = logged?.series ?? [];
    return {
      result: { ...record, series, history },
      render: () => metricsView(metrics, series, logged?.log.path, history),
      exitCode: (metrics.registry_consistency_under_concurrency ?? 1) < 1 ? 1 : 0,
    };
  },
});

/** Reviews lie in their authors' logbooks, so a vacant's own would show none of it. */
async function seriesOf(
  which: string | undefined,
  site: Site,
  directory: string,
  points: number,
): Promise<MetricSeries | undefined> {
  if (which !== undefined && findIdentity(site.home, which) !== undefined) {
    const { withRegistry } = await import('../../net/actions/site.ts');
    return homeMetricSeries(site.home, await withRegistry(site, (registry) => registry.entries()), points);
  }
  const path = which === undefined ? newestRun(directory) : logNamed(which, directory);
  return path === undefined ? undefined : metricSeries(path, points);
}

function logNamed(which: string, directory: string): string {
  if (which.endsWith('.jsonl')) return which;
  const path = newestRun(directory, `${which}-`);
  if (path !== undefined || existsSync(which)) return path ?? which;
  throw new VacantError('not_found', `"${which}" is no file, no vacant, and no scenario with a run in ${directory}.`);
}

function* metricsView(metrics: Metrics, series: MetricPoint[], log: string | undefined, history: string | null): View {
  yield table(
    [],
    Object.entries(metrics).map(([name, value]) => [
      dim(name),
      value === null ? dim('not measured') : metricText(value) + (UNITS[name] ?? ''),
    ]),
  );
  yield '';
  if (series.length > 0) {
    yield table(
      ['event', 'mean reputation', 'cold start', 'detection', 'generations', 'graduation'],
      series.map((point) => [
        point.position,
        point.reputation_distribution?.mean,
        point.cold_start_uplift,
        point.same_controller_detection_rate,
        Object.keys(point.lineage_depth_distribution).length,
        point.graduation_rate,
      ]),
    );
    yield '';
  }
  if (log !== undefined) yield [dim('log      '), log];
  if (history !== null) yield [dim('history  '), history];
}
