import type { Settings } from '../engine/params.ts';
import { type LineageNode, lineageOf } from '../projections/lineage.ts';
import { logMetrics, UNTIMED_METRICS } from '../projections/metrics.ts';
import { type ReputationReport, reputationReports } from '../projections/reputation/report.ts';
import type { World } from '../projections/world.ts';
import type { Meter, Metrics } from './scenario.ts';

/** What `vacant demo` and `vacant replay` print. `name` and `seed` are `null` for a log that is no simulated run. */
export interface RunResult {
  name: string | null;
  seed: number | null;
  params: Settings;
  vacants: Record<string, LineageNode>;
  reputation: Record<string, ReputationReport>;
  metrics: Metrics;
  logbook_chains_ok: boolean;
  log: { path: string | null; events: number; root: string | null; imported?: true };
}

export function metricsOf(world: World, meter?: Meter): Metrics {
  return { ...logMetrics(world, meter?.sharesController), ...UNTIMED_METRICS, ...meter?.read() };
}

export function resultOf(
  world: World,
  meter: Meter | undefined,
  { name, seed, params }: Pick<RunResult, 'name' | 'seed' | 'params'>,
  { path, root }: Omit<RunResult['log'], 'events'>,
): RunResult {
  const vacants = [...world.state.vacants.values()];
  // A label that a foreign vacant chose for itself may be taken, and then its id stands in.
  const taken = new Set(world.state.labels.keys());
  const keys = vacants.map(({ id, label, foreign }) => (!foreign || taken.size < taken.add(label).size ? label : id));
  const byLabel = <Value>(values: Value[]): Record<string, Value> =>
    Object.fromEntries(values.map((value, index) => [keys[index]!, value]));
  return {
    name,
    seed,
    params,
    vacants: byLabel(lineageOf(world)),
    reputation: byLabel(reputationReports(world.assess(), vacants)),
    metrics: metricsOf(world, meter),
    logbook_chains_ok: world.chainsOk,
    log: { path, events: world.position, root, ...(world.state.imported && { imported: true }) },
  };
}
