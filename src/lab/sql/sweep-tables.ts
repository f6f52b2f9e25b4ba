import { join, resolve } from 'node:path';
import { createTable, type Database, sqlPaths } from '../../store/sql/database.ts';
import { listSweeps, readSweep, sweepFolder } from '../sweep/store.ts';

/** The finished sweeps of a folder such as `var`. Gives a query for each of their three tables. */
export async function loadSweeps(
  database: Database,
  directory: string,
): Promise<Record<'sweeps' | 'sweep_cells' | 'sweep_runs', string>> {
  const ids = listSweeps(directory);
  const names = { sweep: 'VARCHAR', scenario: 'VARCHAR' } as const;
  const sweeps = await createTable(database, 'loaded_sweeps', {
    ...names,
    seeds: 'BIGINT',
    first_seed: 'BIGINT',
    cells: 'BIGINT',
    params: 'VARCHAR',
    goal: 'VARCHAR',
    best: 'VARCHAR',
  });
  const cells = await createTable(database, 'loaded_sweep_cells', {
    ...names,
    cell: 'BIGINT',
    params: 'VARCHAR',
    metric: 'VARCHAR',
    mean: 'DOUBLE',
    ci95_low: 'DOUBLE',
    ci95_high: 'DOUBLE',
    n: 'BIGINT',
  });
  for (const id of ids) {
    const sweep = readSweep(directory, id);
    const { scenario, seeds, first_seed, set, goal, best } = sweep;
    sweeps.add([
      id,
      scenario,
      seeds,
      first_seed,
      sweep.cells.length,
      JSON.stringify(set),
      goal && JSON.stringify(goal),
      best && JSON.stringify(best),
    ]);
    for (const [cell, { params, metrics }] of sweep.cells.entries()) {
      const all = JSON.stringify({ ...set, ...params });
      for (const [metric, { mean, ci95, n }] of Object.entries(metrics))
        cells.add([id, scenario, cell, all, metric, mean, ci95?.[0], ci95?.[1], n]);
    }
  }
  sweeps.close();
  cells.close();
  (
    await createTable(database, 'loaded_sweep_runs', {
      ...names,
      cell: 'BIGINT',
      seed: 'BIGINT',
      params: 'VARCHAR',
      metrics: 'VARCHAR',
    })
  ).close();
  const columns =
    "{sweep: 'varchar', scenario: 'varchar', cell: 'bigint', seed: 'bigint', params: 'json', metrics: 'json'}";
  const files = ids.map((id) => resolve(join(sweepFolder(directory, id), 'runs.jsonl')));
  return {
    sweeps: 'from loaded_sweeps',
    sweep_cells: 'from loaded_sweep_cells',
    sweep_runs:
      ids.length === 0
        ? 'from loaded_sweep_runs'
        : `from read_ndjson(${sqlPaths(files)}, columns = ${columns}, hive_partitioning = false)`,
  };
}
