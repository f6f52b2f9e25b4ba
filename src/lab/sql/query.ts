import type { DuckDBMaterializedResult, DuckDBValueConverter } from '@duckdb/node-api';
import { VacantError } from '../../log/vacant-error.ts';
import type { Database } from '../../store/sql/database.ts';
import { VIEW_NAMES } from './views.ts';

export interface QueryResult {
  columns: string[];
  count: number;
  /** Plain values, made as they are asked for. An integer past 2^53 is a bigint. */
  rows(): Iterable<unknown[]>;
}

/** Runs one or more statements, and gives the rows of the last. */
export async function runQuery({ connection }: Database, sql: string): Promise<QueryResult> {
  const { JsonDuckDBValueConverter: asJson, DuckDBDecimalValue } = await import('@duckdb/node-api');
  const plain: DuckDBValueConverter<unknown> = (value, type) => {
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    if (typeof value === 'string') return type.alias === 'JSON' ? JSON.parse(value) : value;
    if (value instanceof DuckDBDecimalValue) return Number(value.toString());
    return asJson(value, type, plain as typeof asJson);
  };
  const result: DuckDBMaterializedResult = await connection.run(sql).catch(rejectQuery);
  const types = result.columnTypes();
  return {
    columns: result.deduplicatedColumnNames(),
    count: result.rowCount,
    *rows() {
      for (let chunk = 0; chunk < result.chunkCount; chunk++) {
        for (const row of result.getChunk(chunk).getRows())
          yield row.map((value, column) => plain(value, types[column]!, plain));
      }
    },
  };
}

/** DuckDB's own message, without the lines that quote the query. */
export function rejectQuery(cause: unknown): never {
  if (cause instanceof VacantError) throw cause;
  const said = (cause as Error).message
    .replace(/^Failed to extract statements: /, '')
    .replace(/\n+LINE \d+:[\s\S]*/, '');
  if (said.startsWith('INTERRUPT')) throw new DOMException(said, 'AbortError');
  const isTable = said.startsWith('Catalog Error: Table');
  const message = isTable
    ? `${said.split('\n')[0]} The views are ${VIEW_NAMES.join(', ')}.`
    : said.replace(/\s*\n\s*/g, ' ').trim();
  throw new VacantError('bad_query', message, /^(Parser|Binder|Catalog)/.test(said) ? 'usage' : 'failure', { cause });
}
