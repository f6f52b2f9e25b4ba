import { createTable, type Database, sqlPaths, sqlText } from '../../store/sql/database.ts';
import { copyQuery } from '../../store/sql/write-table.ts';
import { type ChosenLog, chooseLogs, type LogChoice } from './choose-logs.ts';
import { loadHome, loadLog } from './load-run.ts';
import { RowCache } from './row-cache.ts';
import type { RunWriters } from './run-rows.ts';
import { RUN_TABLES, type RunTable } from './run-tables.ts';
import { loadSweeps } from './sweep-tables.ts';
import { VIEWS, type ViewName } from './views.ts';

export interface ViewSources extends LogChoice {
  home: string;
  onProgress?(done: number, total: number): void;
  signal?: AbortSignal;
}

/** Verifies the logs that these views need, and defines the views. */
export async function loadViews(database: Database, names: readonly ViewName[], sources: ViewSources): Promise<void> {
  const { connection } = database;
  const needed = new Set<string>(names.flatMap((name) => VIEWS[name].needs));
  const runTables = (Object.keys(RUN_TABLES) as RunTable[]).filter((table) => needed.has(table));
  // Tables live in a catalog of their own, so that `show tables` lists the views alone.
  await connection.run("attach ':memory:' as stored; use stored");
  const queries: Record<string, string> = {
    ...(runTables.length > 0 && (await loadRuns(database, runTables, sources))),
    ...(needed.size > runTables.length && (await loadSweeps(database, sources.directory))),
  };
  for (const table of needed) await connection.run(`create view ${table} as ${queries[table]}`);
  await connection.run('use memory');
  for (const name of names) {
    const view = VIEWS[name];
    const casts: string[] = [];
    for (const column of 'structs' in view ? view.structs : [])
      casts.push(`${await asStruct(database, name, column)} as ${column}`);
    await connection.run(
      `create view ${name} as ${casts.length > 0 ? `select * replace (${casts.join()}) ` : ''}${view.query}`,
    );
  }
}

/** Gives a query for each table. */
async function loadRuns(
  database: Database,
  tables: readonly RunTable[],
  sources: ViewSources,
): Promise<Record<string, string>> {
  const { home, own, onProgress, signal } = sources;
  const logs = chooseLogs(sources);
  const cache = new RowCache(home, own.sources);
  const load = (log: ChosenLog, writers: RunWriters): Promise<void> =>
    loadLog(log, writers, { scenarios: own.scenarios, mechanisms: own.mechanisms }, signal);

  /** Whether the cache now holds every table of this log. */
  async function cached(log: ChosenLog, key: string): Promise<boolean> {
    const missing = tables.filter((table) => !cache.has(key, table));
    if (missing.length === 0) return true;
    if (!cache.makeRoom(key)) return false;
    await fillTables(database, 'large', missing, (writers) => load(log, writers));
    for (const table of missing) {
      await copyQuery(database, `from large_${table}`, cache.pathOf(key, table), 'format parquet, compression zstd');
      await database.connection.run(`drop table large_${table}`);
    }
    return true;
  }

  const keys: string[] = [];
  await fillTables(database, 'loaded', tables, async (writers) => {
    for (const [done, log] of logs.entries()) {
      onProgress?.(done, logs.length);
      const key = cache.keyOf(log.path);
      if (key !== undefined && (await cached(log, key))) keys.push(key);
      else await load(log, writers);
    }
    if (sources.logs.length === 0) await loadHome(home, writers);
  });
  const queries = tables.map((table) => {
    const files = sqlPaths(keys.map((key) => cache.pathOf(key, table)));
    return [
      table,
      `from loaded_${table}${keys.length > 0 ? ` union all from read_parquet(${files}, hive_partitioning = false)` : ''}`,
    ];
  });
  return Object.fromEntries(queries);
}

async function fillTables(
  database: Database,
  prefix: string,
  tables: readonly RunTable[],
  fill: (writers: RunWriters) => Promise<void>,
): Promise<void> {
  const writers: RunWriters = {};
  try {
    for (const table of tables) writers[table] = await createTable(database, `${prefix}_${table}`, RUN_TABLES[table]);
    await fill(writers);
  } finally {
    for (const writer of Object.values(writers)) writer.close();
  }
}

/** An expression for a JSON column as a struct of every field that any row has. */
async function asStruct({ connection }: Database, table: string, column: string): Promise<string> {
  const found = await connection.runAndReadAll(`select json_group_structure(${column}::json) from stored.${table}`);
  const structure = String(found.getRows()[0]![0]);
  if (!structure.startsWith('{')) return `${column}::json`;
  // Unsigned counts would make a difference of two overflow.
  return `from_json(${column}, ${sqlText(structure.replace(/"(UBIGINT|HUGEINT)"/g, '"BIGINT"').replaceAll('"NULL"', '"DOUBLE"'))})`;
}
