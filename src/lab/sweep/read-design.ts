import type { ParamValue } from '../../engine/events.ts';
import { type ParamTable, paramName, paramValue, type Settings } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { foldHeading, readTable, type UserTable } from '../table/read-table.ts';
import { MAX_CELLS } from './grid.ts';

/** Columns for people. Any other unknown heading may be a misspelt parameter, which must not pass for its default. */
const ASIDE = /^((note|remark|comment)s?|description|label|name|id)?$/;

/** A table with a parameter in each column and a cell in each row. A blank stands for the default. */
export function readDesign(path: string, params: ParamTable): Settings[] {
  const table = readTable(path, Object.keys(params));
  const names = columnNames(table, params);
  const rows: Settings[] = [];
  table.eachRow((cells) => {
    if (rows.length === MAX_CELLS) throw table.fault(`a design may have at most ${MAX_CELLS} rows`);
    const row: Record<string, ParamValue> = {};
    for (const [column, name] of names.entries()) {
      if (name === null) continue;
      const [param, text] = [params[name]!, cells[column]!];
      const value = text === '' ? param.default : param.kind === 'choice' ? text : table.number(text, name);
      row[name] = rephrasing(
        () => paramValue(name, param, value),
        (message) => table.fault(message.slice(0, -1)),
      );
    }
    rows.push(row);
  });
  if (rows.length === 0) throw fault(path, 'It has no rows below its header.');
  return rows;
}

function columnNames({ path, header, sample }: UserTable, params: ParamTable): (string | null)[] {
  const isAside = (heading: string): boolean => ASIDE.test(foldHeading(heading)) && !(foldHeading(heading) in params);
  // A first row that names no parameter is most likely a misspelt header, and the nearest name is the best help.
  const headings = header ?? sample[0] ?? [];
  if (headings.every((heading) => isAside(heading) || !/\p{L}/u.test(heading)))
    throw fault(path, 'It needs a header of parameter names.');
  const names = headings.map((heading) =>
    isAside(heading)
      ? null
      : rephrasing(
          () => paramName(params, foldHeading(heading)),
          (message) => fault(path, message),
        ),
  );
  const twice = names.find((name, column) => name !== null && names.indexOf(name) < column);
  if (twice !== undefined) throw fault(path, `It has two columns for ${twice}.`);
  return names;
}

function rephrasing<Result>(step: () => Result, rephrase: (message: string) => Error): Result {
  try {
    return step();
  } catch (error) {
    throw error instanceof VacantError ? rephrase(error.message) : error;
  }
}

function fault(path: string, message: string): VacantError {
  return new VacantError('bad_design', `${path} is no design. ${message}`, 'usage');
}
