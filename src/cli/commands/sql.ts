import { type QueryResult, runQuery } from '../../lab/sql/query.ts';
import { VIEW_NAMES, viewsNamedIn } from '../../lab/sql/views.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { argument, defineCommand, dim, table, type View } from '../command.ts';
import { databaseWith, sourceFlags } from '../options/sql-sources.ts';
import type { Cell } from '../output/view.ts';
import { writeJson } from '../output/write-json.ts';

const MOST_ROWS = 100;

export default defineCommand({
  details: `DuckDB's SQL over sealed, verified events. The views are ${VIEW_NAMES.join(', ')}; "describe events" lists the columns of one.`,
  examples: ['vacant sql "select type, count(*) as n from events group by type order by n desc"'],
  params: { query: argument.text('query', 'The SQL to run'), ...sourceFlags },
  async run({ query, ...sources }, context) {
    if (!/[^\s;]/.test(query)) throw new VacantError('bad_query', 'The query is empty.', 'usage');
    const result = await runQuery(await databaseWith(viewsNamedIn(query), sources, context), query);
    await context.print({ result: rowObjects(result), render: () => rowsView(result) });
  },
});

function* rowObjects({ columns, rows }: QueryResult): Iterable<object> {
  for (const row of rows()) {
    const object = Object.create(null);
    for (let column = 0; column < columns.length; column++) object[columns[column]!] = row[column];
    yield object;
  }
}

function* rowsView({ columns, count, rows }: QueryResult): View {
  const shown: Cell[][] = [];
  for (const row of rows()) if (shown.push(row.map(cellOf)) === MOST_ROWS) break;
  yield table(columns, shown);
  if (count === 0) yield dim('no rows');
  if (count > MOST_ROWS) yield dim(`and ${(count - MOST_ROWS).toLocaleString('en')} more; --json prints all`);
}

function cellOf(value: unknown): Cell {
  if (typeof value !== 'object' || value === null) return value as Cell;
  let json = '';
  writeJson(value, (text) => {
    json += text;
  });
  return json;
}
