import { existsSync } from 'node:fs';
import { extname, join, parse } from 'node:path';
import { matchName } from '../../engine/params.ts';
import { EXPORT_FORMATS, type ExportedTable, type ExportFormat, exportTables } from '../../lab/sql/export.ts';
import { VIEW_NAMES, viewsNamedIn } from '../../lab/sql/views.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { argument, defineCommand, flag, table } from '../command.ts';
import { commaSeparated } from '../options/settings.ts';
import { databaseWith, sourceFlags } from '../options/sql-sources.ts';

const EXTENSIONS = new Map<string, ExportFormat>([
  ['.parquet', 'parquet'],
  ['.csv', 'csv'],
  ['.duckdb', 'duckdb'],
  ['.db', 'duckdb'],
]);

export default defineCommand({
  details: `Writes the views of \`vacant sql\` (${VIEW_NAMES.join(', ')}), or the rows of a query. A Parquet or CSV file holds one of them; a DuckDB file or a folder holds several.`,
  examples: ['vacant export all.duckdb', 'vacant export reviews.parquet', 'vacant export tables --format csv'],
  params: {
    out: argument.text('out', 'A .parquet, .csv or .duckdb file, or a folder'),
    named: flag.text('view', 'Default: all, or for one Parquet or CSV file the view that it is named after', {
      repeated: true,
      placeholder: 'NAME,…',
    }),
    query: flag.text('query', 'Exports the rows of this query', { placeholder: 'SQL' }),
    format: flag.choice('format', EXPORT_FORMATS, "Default: by the file's ending, or parquet for a folder"),
    force: flag.toggle('force', 'Replaces files that exist'),
    ...sourceFlags,
  },
  async run({ out, named, query, format: asked, force, ...sources }, context) {
    const ending = EXTENSIONS.get(extname(out).toLowerCase());
    if (ending === undefined && asked === undefined && extname(out) !== '') {
      throw badExport(`${out} does not end in .parquet, .csv or .duckdb. For a folder of that name, give --format`);
    }
    const format = asked ?? ending ?? 'parquet';
    if (ending !== undefined && ending !== format) throw badExport(`${out} does not fit --format ${format}`);
    const isFolder = ending === undefined && format !== 'duckdb';
    const tables = chosenTables(commaSeparated(named), query, isFolder || format === 'duckdb' ? undefined : out).map(
      (chosen): ExportedTable => ({ ...chosen, path: isFolder ? join(out, `${chosen.table}.${format}`) : out }),
    );
    const taken = tables.find(({ path }) => existsSync(path));
    if (taken !== undefined && !force) {
      throw new VacantError('already_exists', `${taken.path} already exists. Give --force to replace it.`);
    }
    const views = viewsNamedIn(tables.map((chosen) => chosen.query).join('\n'));
    const counts = await exportTables(await databaseWith(views, sources, context), format, tables);
    const written = tables.map((chosen, place) => ({ table: chosen.table, rows: counts[place]!, path: chosen.path }));
    return {
      result: { format, tables: written },
      render: () => [table(['table', 'rows', 'path'], written.map(Object.values))],
    };
  },
});

/** `onlyFile` is a file that holds just one table. */
function chosenTables(
  named: string[],
  query: string | undefined,
  onlyFile: string | undefined,
): Omit<ExportedTable, 'path'>[] {
  if (query !== undefined && named.length > 0) throw badExport('Give --view or --query, not both');
  if (query !== undefined) return [{ table: 'query', query }];
  const views = new Set(named.map((name) => matchName(name, VIEW_NAMES, 'view', `There are ${VIEW_NAMES.join(', ')}`)));
  const implied =
    onlyFile === undefined ? VIEW_NAMES : VIEW_NAMES.filter((name) => name === parse(onlyFile).name.toLowerCase());
  const chosen = views.size > 0 ? [...views] : implied;
  if (onlyFile !== undefined && chosen.length !== 1) {
    throw badExport(`${onlyFile} holds one table. Give --query, or --view with one of ${VIEW_NAMES.join(', ')}`);
  }
  return chosen.map((view) => ({ table: view, query: `from ${view}` }));
}

function badExport(problem: string): VacantError {
  return new VacantError('bad_export', `${problem}.`, 'usage');
}
