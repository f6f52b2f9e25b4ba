import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import Papa from 'papaparse';
import { VacantError } from '../../log/vacant-error.ts';
import { readLimited } from '../../store/read-limited.ts';
import { findLayout, isFilled, type Layout, tidyCells } from './table-layout.ts';
import { type DecimalMark, decimalMarkOf, looksNumeric, readNumber } from './table-number.ts';

/** The file is read as one string, and this is about the longest that Node makes. */
const MAX_TABLE_BYTES = 500_000_000;

/** A heading without what people vary: `Rated User` and `rated-user` both give `rated_user`. */
export function foldHeading(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
}

/** Reads a table as people save it. `headings` are names that its header may have, which tell it from a title. */
export function readTable(path: string, headings: Iterable<string>): UserTable {
  const bytes = readLimited(path, MAX_TABLE_BYTES);
  return new UserTable(path, legacyHookDecode(bytes).replace(/\r\n?/g, '\n'), headings);
}

export class UserTable {
  readonly path: string;
  /** As typed, or `null` if the table starts with data. */
  readonly header: readonly string[] | null;
  readonly width: number;
  /** The first rows of data. */
  readonly sample: readonly (readonly string[])[];
  readonly #text: string;
  readonly #layout: Layout;
  readonly #mark: DecimalMark | undefined;
  /** Where in the text the row being visited starts. */
  #rowStart = 0;

  constructor(path: string, text: string, headings: Iterable<string>) {
    this.path = path;
    this.#text = text;
    // Read on, and two names that differ in an accent would become one.
    const undecoded = [text.indexOf('\0'), text.indexOf('\ufffd')].find((place) => place >= 0);
    if (undecoded !== undefined) {
      this.#rowStart = undecoded;
      throw this.fault('this is not UTF-8 text. Save the table as "CSV UTF-8"');
    }
    const known = new Set(Array.from(headings, foldHeading));
    this.#layout = findLayout(text, (cell) => known.has(foldHeading(cell)));
    this.header = this.#layout.header;
    this.width = this.#layout.width;
    this.sample = this.#layout.sample;
    this.#mark = decimalMarkOf(this.sample.flat());
  }

  /** Visits each row of data, with at least `width` trimmed cells. Empty rows and repeats of the header are left out. */
  eachRow(visit: (cells: readonly string[]) => void): void {
    const { separator, margin, width, header } = this.#layout;
    let { rowsAbove } = this.#layout;
    let next = 0;
    Papa.parse<string[]>(this.#text, {
      delimiter: separator,
      newline: '\n',
      // Its fast mode holds every line at once.
      fastMode: false,
      step: ({ data, errors, meta }) => {
        this.#rowStart = next;
        next = meta.cursor;
        if (errors.length > 0) throw this.fault('a quoted cell does not end at its closing quotation mark');
        const row = tidyCells(data, separator);
        if (!row.some(isFilled) || rowsAbove-- > 0) return;
        const cells = margin === 0 ? row : row.slice(margin);
        if (header?.every((heading, column) => cells[column] === heading)) return;
        if (cells.length < width || (cells.length > width && cells.slice(width).some(isFilled))) {
          throw this.fault(
            `the row has ${cells.length} ${cells.length === 1 ? 'cell' : 'cells'} and the table ${width} columns`,
          );
        }
        visit(cells);
      },
    });
  }

  isNumber(cell: string): boolean {
    return looksNumeric(cell);
  }

  /** The cell as a number, with either decimal mark. `what` names it in the error, as in `the score`. */
  number(cell: string, what: string): number {
    const value = readNumber(cell, this.#mark);
    if (typeof value === 'number') return value;
    if (cell === '') throw this.fault(`${what} is empty`);
    const problem =
      value === undefined ? 'is not a number' : 'may hold a decimal or a thousands comma. Use a point, or none';
    throw this.fault(`${what} ${quoteCell(cell)} ${problem}`);
  }

  /** An error that names the line of the row being visited. */
  fault(problem: string): VacantError {
    let line = 1;
    for (let at = this.#text.indexOf('\n'); at >= 0 && at < this.#rowStart; at = this.#text.indexOf('\n', at + 1))
      line++;
    return new VacantError('malformed_row', `${this.path}, line ${line}: ${problem}.`, 'usage');
  }
}

export function quoteCell(cell: string): string {
  return JSON.stringify(cell.length > 60 ? `${cell.slice(0, 60)}…` : cell);
}
