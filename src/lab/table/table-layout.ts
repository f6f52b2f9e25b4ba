import Papa from 'papaparse';
import { looksNumeric } from './table-number.ts';

/** How a table lies in its file, as judged from the first rows. */
export interface Layout {
  separator: string;
  header: string[] | null;
  /** How many rows that are not empty come before the data. */
  rowsAbove: number;
  /** Empty columns to the left of the table. */
  margin: number;
  width: number;
  /** The first rows of data. */
  sample: string[][];
}

/** A comma comes after the others because it may be a decimal mark, and a space last because it may be anything. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];
const SAMPLE_ROWS = 200;
const SAMPLE_CHARACTERS = 1 << 20;
const COMMENT = /^(#|%|\/\/)(\s|$)/;

export function findLayout(text: string, isHeading: (cell: string) => boolean): Layout {
  const head = text.slice(0, SAMPLE_CHARACTERS);
  const trials = SEPARATORS.map((separator) => trial(head, separator, isHeading));
  const best = trials.reduce((first, second) => (second.headings > first.headings ? second : first));
  const named = trials.filter(({ headings }) => headings === best.headings);
  const numbers = ({ layout }: Trial): number =>
    layout.separator === ' ' ? 0 : layout.sample.flat().filter(looksNumeric).length;
  // Where two separators fit, the wrong one leaves numbers joined to other cells.
  const [fitting] = named.filter(({ regular }) => regular).sort((a, b) => numbers(b) - numbers(a));
  return (fitting ?? named.find(({ layout }) => layout.separator === ',') ?? best).layout;
}

/** A row's cells without the space around them. Between spaces there are no empty cells. */
export function tidyCells(cells: string[], separator: string): string[] {
  for (let place = 0; place < cells.length; place++) cells[place] = cells[place]!.trim();
  return separator === ' ' ? cells.filter(isFilled) : cells;
}

export function isFilled(cell: string): boolean {
  return cell !== '';
}

interface Trial {
  layout: Layout;
  /** How many of the header's cells are known names. */
  headings: number;
  /** Whether most rows have the table's width. */
  regular: boolean;
}

function trial(head: string, separator: string, isHeading: (cell: string) => boolean): Trial {
  const { data } = Papa.parse<string[]>(head, { delimiter: separator, newline: '\n', preview: SAMPLE_ROWS });
  const rows = data.map((cells) => tidyCells(cells, separator)).filter((cells) => cells.some(isFilled));
  const usualFill = commonest(rows.map(filled));
  const known = rows.map((cells) => headingsIn(cells, isHeading, usualFill));
  const headings = Math.max(0, ...known);
  const { headerRow, rowsAbove } =
    headings > 0 ? { headerRow: known.indexOf(headings), rowsAbove: known.indexOf(headings) + 1 } : unnamedStart(rows);
  const table = rows.slice(headerRow < 0 ? rowsAbove : headerRow);
  const margin = table.length === 0 ? 0 : Math.min(...table.map((cells) => cells.findIndex(isFilled)));
  const header = rows[headerRow]?.slice(margin, rows[headerRow].findLastIndex(isFilled) + 1) ?? null;
  const sample = rows.slice(rowsAbove).map((cells) => cells.slice(margin));
  const width = header?.length ?? commonest(sample.map((cells) => cells.length));
  const fitting = sample.filter((cells) => cells.length >= width && !cells.slice(width).some(isFilled));
  return {
    layout: { separator, header, rowsAbove, margin, width, sample },
    headings,
    regular: (width > 1 || headings > 0) && 2 * fitting.length >= sample.length,
  };
}

/** One known name makes a header only in a row that looks like one: `Source: the archive` is a title. */
function headingsIn(cells: string[], isHeading: (cell: string) => boolean, usualFill: number): number {
  const count = cells.some(looksNumeric) ? 0 : cells.filter(isHeading).length;
  const isRemark = filled(cells) < usualFill || COMMENT.test(cells[0]!) || cells.some((cell) => cell.endsWith(':'));
  return count === 1 && isRemark ? 0 : count;
}

/** Where no name is known. It errs towards data, so that a damaged first row is reported and not dropped as a title. */
function unnamedStart(rows: string[][]): { headerRow: number; rowsAbove: number } {
  const isRow = (cells: string[]): boolean => filled(cells) > 1 && !COMMENT.test(cells[0]!);
  const first = Math.max(
    0,
    rows.findIndex((cells) => isRow(cells) && cells.some(looksNumeric)),
  );
  const above = rows[first - 1];
  if (above === undefined || !isRow(above) || filled(above) < filled(rows[first]!))
    return { headerRow: -1, rowsAbove: first };
  const holdsDate = above.some((cell) => /^\d+[-/.]\d/.test(cell));
  return holdsDate ? { headerRow: -1, rowsAbove: first - 1 } : { headerRow: first - 1, rowsAbove: first };
}

function filled(cells: string[]): number {
  return cells.filter(isFilled).length;
}

function commonest(widths: number[]): number {
  const count = (width: number): number => widths.filter((other) => other === width).length;
  return widths.reduce((best, width) => (count(width) > count(best) ? width : best), 0);
}
