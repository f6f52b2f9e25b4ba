import { basename, dirname, join } from 'node:path';
import { readChunks } from '../read-chunks.ts';
import { openRunWriter } from '../run-writer.ts';
import { type Columns, createTable, type Database, sqlText, type Value, withDatabase } from './database.ts';

// Every file here appears whole or not at all.

export function writeParquet(path: string, columns: Columns, rows: Iterable<readonly Value[]>): Promise<void> {
  return withDatabase(async (database) => {
    const table = await createTable(database, 'rows', columns);
    for (const row of rows) table.add(row);
    table.close();
    await copyQuery(database, 'from "rows"', path, 'format parquet');
  });
}

/** Writes a query's rows with DuckDB's COPY and these options of it. Returns how many there were. */
export async function copyQuery(database: Database, query: string, path: string, options: string): Promise<number> {
  const aside = join(database.scratch, 'copy');
  const { rowsChanged } = await database.connection.run(`copy (${query}\n) to ${sqlText(aside)} (${options})`);
  await publishFile(aside, path);
  return rowsChanged;
}

export async function publishFile(from: string, path: string): Promise<void> {
  const writer = openRunWriter(dirname(path), basename(path));
  try {
    for await (const chunk of readChunks(from)) writer.write(chunk);
    writer.commit();
  } finally {
    writer.abandon();
  }
}

/** A spreadsheet would run text that starts like this as a formula, so a CSV gets an apostrophe before it. */
export const FORMULA_START = /^[=+\-@\t\r\n]/;

/** One RFC 4180 record with its newline. Numbers stay numbers and text stays text. */
export function csvLine(row: readonly Value[]): string {
  return `${row.map(csvCell).join(',')}\n`;
}

function csvCell(value: Value): string {
  if (typeof value !== 'string') return String(value ?? '');
  // Quoted always, since some spreadsheets also split at a semicolon or tab.
  return `"${FORMULA_START.test(value) ? "'" : ''}${value.replaceAll('"', '""')}"`;
}
