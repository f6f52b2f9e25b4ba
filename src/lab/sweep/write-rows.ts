import type { Columns, Value } from '../../store/sql/database.ts';
import { csvLine, writeParquet } from '../../store/sql/write-table.ts';
import { writeText } from './store.ts';
import type { Sweep } from './sweep.ts';

/** A row for each run: the scenario, the seed, each set or varied parameter, and each metric. CSV unless `.parquet`. */
export async function writeRows(path: string, { result, rows, shares }: Sweep): Promise<void> {
  const params = Object.entries({ ...result.set, ...result.cells[0]!.params });
  const metrics = Object.keys(result.cells[0]!.metrics);
  const columns: Record<string, Columns[string]> = { scenario: 'VARCHAR', seed: 'BIGINT' };
  const add = (name: string, role: string, type: Columns[string]): void => {
    columns[Object.hasOwn(columns, name) ? `${role}.${name}` : name] = type;
  };
  for (const [name, value] of params) add(name, 'params', typeof value === 'number' ? 'DOUBLE' : 'VARCHAR');
  for (const name of metrics) add(name, 'metrics', shares.includes(name) ? 'BOOLEAN' : 'DOUBLE');

  function* values(): Iterable<Value[]> {
    for (const row of rows()) {
      yield [
        row.scenario,
        row.seed,
        ...params.map(([name]) => row.params[name]!),
        ...metrics.map((name) => row.metrics[name]!),
      ];
    }
  }
  function* lines(): Iterable<string> {
    yield csvLine(Object.keys(columns));
    for (const row of values()) yield csvLine(row);
  }
  if (/\.parquet$/i.test(path)) await writeParquet(path, columns, values());
  else writeText(path, lines());
}
