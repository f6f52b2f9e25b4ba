import type { ParamValue } from '../../engine/events.ts';
import { type ParamTable, paramName, paramValue, type Settings } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';

export const MAX_CELLS = 10_000;
export const MAX_RUNS = 1_000_000;

/** A parameter's values: a list, or text such as `0:1:0.1` or `a,b`. `true` is every value of a choice. */
export type Axis = readonly ParamValue[] | string | true;

export interface GridSpec {
  set?: Settings;
  /** The cells are every combination of these, the last changing fastest. */
  vary?: Readonly<Record<string, Axis>>;
  /** Cells given one by one. Each is combined with every combination of `vary`. */
  design?: readonly Settings[];
}

/** Checked values under the table's own names. Every cell has every varied name. */
export interface Grid {
  set: Settings;
  varied: string[];
  cells: Settings[];
}

export function buildGrid(table: ParamTable, { set = {}, vary = {}, design = [{}] }: GridSpec): Grid {
  if (design.length === 0)
    throw new VacantError('empty_design', 'The design has no cells. Give at least one.', 'usage');
  const fixed = checkSettings(table, set);
  const rows = design.map((row) => checkSettings(table, row));
  const designed = [...new Set(rows.flatMap(Object.keys))];
  const axes = Object.entries(vary).map(([given, axis]): [string, ParamValue[]] => {
    const name = paramName(table, given);
    return [name, axisValues(table, name, axis)];
  });
  const varied = [...designed, ...axes.map(([name]) => name)];
  const names = [...Object.keys(fixed), ...varied];
  const twice = names.find((name, place) => names.indexOf(name) < place);
  if (twice !== undefined) {
    const message = `${twice} is given twice. Set it, vary it or put it in the design, but only one of these.`;
    throw new VacantError('parameter_repeated', message, 'usage');
  }
  checkCells(axes.reduce((count, [, values]) => count * values.length, rows.length));

  const filled = (row: Settings): Settings =>
    Object.fromEntries(designed.map((name) => [name, row[name] ?? table[name]!.default]));
  let cells = [...new Map(rows.map(filled).map((cell) => [JSON.stringify(cell), cell])).values()];
  for (const [name, values] of axes)
    cells = cells.flatMap((cell) => values.map((value) => ({ ...cell, [name]: value })));
  return { set: fixed, varied, cells };
}

export function checkSettings(table: ParamTable, settings: Settings): Settings {
  const entries = Object.entries(settings).map(([given, value]) => {
    const name = paramName(table, given);
    return [name, paramValue(name, table[name]!, value)];
  });
  return Object.fromEntries(entries);
}

export function axisItems(axis: Exclude<Axis, true>): readonly ParamValue[] {
  return typeof axis === 'string' ? axis.split(',').filter((item) => item.trim() !== '') : axis;
}

export function axisValues(table: ParamTable, name: string, axis: Axis): ParamValue[] {
  const param = table[name]!;
  if (axis === true) {
    if (param.kind === 'choice') return [...param.choices];
    const message = `${name} needs values, as in ${name}=${param.min},${param.max} or a range from:to:step.`;
    throw new VacantError('empty_range', message, 'usage');
  }
  const items = axisItems(axis);
  if (items.length === 0) throw new VacantError('empty_range', `${name} has no values. Give at least one.`, 'usage');
  const values = items.flatMap((item) =>
    param.kind !== 'choice' && String(item).includes(':') ? expandRange(name, String(item).trim()) : [item],
  );
  return [...new Set(values.map((value) => paramValue(name, param, value)))];
}

function expandRange(name: string, range: string): number[] {
  const parts = range.split(':').map((part) => (part.trim() === '' ? Number.NaN : Number(part.replaceAll('_', ''))));
  const [from, to, step = 1] = parts as [number, number, number?];
  if (parts.length > 3 || !parts.every(Number.isFinite) || step === 0) {
    const message = `${name}=${range} is no range. Write from:to:step with a step other than 0, as in 0:1:0.1.`;
    throw new VacantError('bad_range', message, 'usage');
  }
  // Binary fractions fall a little short: 0.3 / 0.1 is 2.9999999999999996.
  const count = Math.floor((to - from) / step + 1e-9) + 1;
  if (count < 1 || (count === 1 && from !== to)) {
    const problem = count < 1 ? 'is empty' : 'has only its first value';
    const message = `The range ${name}=${range} ${problem}: a step of ${step} does not lead from ${from} to ${to}. Write from:to:step.`;
    throw new VacantError('empty_range', message, 'usage');
  }
  checkCells(count);
  return Array.from({ length: count }, (_, place) => Number(Number((from + place * step).toFixed(14)).toPrecision(13)));
}

function checkCells(count: number): void {
  if (count <= MAX_CELLS) return;
  const message = `The grid has ${count} cells or more, and the limit is ${MAX_CELLS}. Take larger steps, or split it.`;
  throw new VacantError('grid_too_large', message, 'usage');
}

export function checkRuns(cells: number, seeds: number): void {
  if (cells * seeds <= MAX_RUNS) return;
  const message = `${cells} cells by ${seeds} seeds are ${cells * seeds} runs, and the limit is ${MAX_RUNS}. Use fewer of either.`;
  throw new VacantError('grid_too_large', message, 'usage');
}

export function describeCell(cell: Settings): string {
  const words = Object.entries(cell).map(([name, value]) => `${name}=${value}`);
  return words.join(' ') || 'the defaults';
}
