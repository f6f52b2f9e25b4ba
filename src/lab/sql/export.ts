import { join } from 'node:path';
import { type Database, sqlName, sqlText } from '../../store/sql/database.ts';
import { copyQuery, FORMULA_START, publishFile } from '../../store/sql/write-table.ts';
import { rejectQuery } from './query.ts';

export const EXPORT_FORMATS = ['parquet', 'csv', 'duckdb'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportedTable {
  table: string;
  query: string;
  /** For a DuckDB file, the same for all. */
  path: string;
}

/** Gives each table's count of rows. */
export async function exportTables(
  database: Database,
  format: ExportFormat,
  tables: readonly ExportedTable[],
): Promise<number[]> {
  const { connection, scratch } = database;
  const counts: number[] = [];
  const aside = join(scratch, 'export.duckdb');
  try {
    // The storage format of 1.0 opens in every DuckDB since.
    if (format === 'duckdb') await connection.run(`attach ${sqlText(aside)} as exported (storage_version 'v1.0.0')`);
    for (const { table, query, path } of tables) {
      await connection.run(`create or replace temporary view exporting as ${query}`);
      if (format === 'parquet') counts.push(await copyQuery(database, 'from exporting', path, 'format parquet'));
      else if (format === 'csv') counts.push(await copyAsCsv(database, path));
      else {
        const made = await connection.runAndReadAll(`create table exported.${sqlName(table)} as from exporting`);
        counts.push(Number(made.getRows()[0]![0]));
      }
    }
    if (format === 'duckdb') await connection.run('detach exported');
  } catch (error) {
    rejectQuery(error);
  }
  if (format === 'duckdb') await publishFile(aside, tables[0]!.path);
  return counts;
}

const NEVER_A_FORMULA =
  /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\([\d,]+\)|BOOLEAN|DATE|TIME[A-Z_ ]*)$/;

/** The same CSV as `csvLine` writes, with lists and structs as JSON. */
async function copyAsCsv(database: Database, path: string): Promise<number> {
  const described = await database.connection.runAndReadAll('describe exporting');
  const cells: string[] = [];
  const texts: string[] = [];
  for (const [name, type] of described.getRows() as string[][]) {
    const column = sqlName(name!);
    const heading = sqlName(FORMULA_START.test(name!) ? `'${name}` : name!);
    const text = /^(STRUCT|MAP)|\]$/.test(type!) ? `to_json(${column})::varchar` : `${column}::varchar`;
    const isText = !NEVER_A_FORMULA.test(type!);
    cells.push(
      `${isText ? `regexp_replace(${text}, ${sqlText(FORMULA_START.source)}, '''\\0')` : column} as ${heading}`,
    );
    if (isText) texts.push(heading);
  }
  const quoting = texts.length > 0 ? `, force_quote (${texts.join()})` : '';
  return copyQuery(database, `select ${cells.join()} from exporting`, path, `format csv, header${quoting}`);
}
