import stringWidth from 'string-width';
import { neutralise } from './neutralise.ts';
import { bold, type Cell, dim, type Line, type Span, type Table } from './view.ts';

const GAP = '  ';
const LEAST_WRAPPED_WIDTH = 20;
const DECIMALS = 3;
const SMALLEST_FIXED = 0.001;

interface Column {
  readonly spans: readonly Span[];
  readonly width: number;
  readonly isNumeric: boolean;
}

export function* tableLines({ header, rows }: Table, terminalWidth = Number.POSITIVE_INFINITY): Iterable<Line> {
  const all = [...(header.length > 0 ? [header.map(bold)] : []), ...rows];
  const count = all.reduce((most, row) => Math.max(most, row.length), 0);
  const columns = Array.from({ length: count }, (_, index) => measure(all.map((row) => row[index])));
  const indent = columns.slice(0, -1).reduce((sum, { width }) => sum + width + GAP.length, 0);
  for (let row = 0; row < all.length; row++) {
    const [last, ...more] = wrapped(columns.at(-1)?.spans[row] ?? '', terminalWidth - indent);
    yield columns.flatMap(({ spans, width, isNumeric }, index) => {
      const span = index < count - 1 ? spans[row]! : last!;
      const padding = ' '.repeat(width - widthOf(span));
      const gap = index > 0 ? GAP : '';
      return isNumeric ? [gap + padding, span] : [gap, span, index < count - 1 ? padding : ''];
    });
    for (const rest of more) yield [' '.repeat(indent), rest];
  }
}

/** Breaks a last column's text between words, so that a narrow terminal keeps the columns apart. */
function wrapped(span: Span, room: number): Span[] {
  if (typeof span !== 'string' || span.length <= room || room < LEAST_WRAPPED_WIDTH) return [span];
  return span.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S+`, 'gs')) ?? [span];
}

function measure(cells: readonly Cell[]): Column {
  const hasFractions = cells.some((cell) => typeof cell === 'number' && !Number.isInteger(cell));
  const spans = cells.map((cell) => format(cell, hasFractions));
  return {
    spans,
    width: spans.reduce((most: number, span) => Math.max(most, widthOf(span)), 0),
    isNumeric: cells.some((cell) => typeof cell === 'number' || typeof cell === 'bigint'),
  };
}

function format(cell: Cell, hasFractions: boolean): Span {
  if (cell === undefined) return '';
  if (cell === null) return dim('-');
  if (typeof cell === 'object') return cell;
  if (typeof cell !== 'number' || !hasFractions) return String(cell);
  // A small value must not pass for zero.
  return cell !== 0 && Math.abs(cell) < SMALLEST_FIXED ? cell.toExponential(1) : cell.toFixed(DECIMALS);
}

function widthOf(span: Span): number {
  const text = neutralise(typeof span === 'string' ? span : span.text);
  // string-width splits text into graphemes, which is slow, and needless for ASCII.
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}
