import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DuckDBAppender, DuckDBConnection } from '@duckdb/node-api';
import { VacantError } from '../../log/vacant-error.ts';

export interface Database {
  connection: DuckDBConnection;
  /** A private folder that goes when the database is closed. */
  scratch: string;
  close(): void;
}

/** An empty DuckDB in memory that fetches no extensions. The native library is loaded by the first call. */
export async function openDatabase(): Promise<Database> {
  const { DuckDBInstance } = await import('@duckdb/node-api').catch((cause: Error) => {
    const message = `DuckDB, which SQL and Parquet need, did not load: ${cause.message}. Install Vacant again.`;
    throw new VacantError('duckdb_missing', message, 'failure', { cause });
  });
  const scratch = mkdtempSync(join(tmpdir(), 'vacant-sql-'));
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    allow_community_extensions: 'false',
    // So that a query's own INSTALL looks in an empty folder, and not on the network.
    custom_extension_repository: join(scratch, 'extensions'),
    temp_directory: join(scratch, 'spill'),
  });
  const connection = await instance.connect();
  await connection.run("set global TimeZone = 'UTC'");
  return {
    connection,
    scratch,
    close(): void {
      connection.closeSync();
      instance.closeSync();
      rmSync(scratch, { recursive: true, force: true });
    },
  };
}

export async function withDatabase<Result>(use: (database: Database) => Promise<Result>): Promise<Result> {
  const database = await openDatabase();
  try {
    return await use(database);
  } finally {
    database.close();
  }
}

export function sqlText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A list of files for DuckDB's readers, which would otherwise take `*`, `?` and `[` in a path as patterns. */
export function sqlPaths(paths: readonly string[]): string {
  return `[${paths.map((path) => sqlText(path.replace(/[*?[]/g, '[$&]'))).join()}]`;
}

export function sqlName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export type ColumnType = 'VARCHAR' | 'DOUBLE' | 'BIGINT' | 'BOOLEAN';
export type Columns = Readonly<Record<string, ColumnType>>;
export type Value = string | number | boolean | null | undefined;

export interface TableWriter {
  /** Values in the order of the columns. */
  add(row: readonly Value[]): void;
  close(): void;
}

export async function createTable({ connection }: Database, name: string, columns: Columns): Promise<TableWriter> {
  const declared = Object.entries(columns).map(([column, type]) => `${sqlName(column)} ${type}`);
  await connection.run(`create or replace table ${sqlName(name)} (${declared.join(', ')})`);
  const appender = await connection.createAppender(name);
  const types = Object.values(columns);
  return {
    add(row: readonly Value[]): void {
      for (let column = 0; column < types.length; column++) append(appender, types[column]!, row[column]);
      appender.endRow();
    },
    close: (): void => appender.closeSync(),
  };
}

function append(appender: DuckDBAppender, type: ColumnType, value: Value): void {
  if (value === null || value === undefined) appender.appendNull();
  else if (type === 'VARCHAR') appender.appendVarchar(String(value));
  else if (type === 'BOOLEAN') appender.appendBoolean(Boolean(value));
  else appender.appendDouble(Number(value));
}
