export type DecimalMark = '.' | ',';

const PLAIN = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
/** 1,234 is one and a bit in Berlin, and over a thousand in Boston. */
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^([+-]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;

export function looksNumeric(cell: string): boolean {
  return readNumber(cell, '.') !== undefined;
}

/** The decimal mark that these cells prove, if they prove just one. */
export function decimalMarkOf(cells: readonly string[]): DecimalMark | undefined {
  const telling = cells.filter((cell) => PLAIN.test(cell) && !EITHER_WAY.test(cell));
  const marks = (['.', ','] as const).filter((mark) => telling.some((cell) => cell.includes(mark)));
  return marks.length === 1 ? marks[0] : undefined;
}

/** `undefined` if the cell is no number, and `'ambiguous'` if it takes a decimal mark to tell and none is known. */
export function readNumber(cell: string, mark: DecimalMark | undefined): number | 'ambiguous' | undefined {
  const text = cell.startsWith('−') ? `-${cell.slice(1)}` : cell;
  const eitherWay = text.length > 4 && EITHER_WAY.test(text);
  if (eitherWay && mark === undefined && text.includes(',')) return 'ambiguous';
  if (eitherWay ? text.includes(mark ?? '.') : PLAIN.test(text)) return finite(Number(text.replace(',', '.')));
  const [, whole, separator, fraction = '0'] = GROUPED.exec(text) ?? [];
  return whole === undefined ? undefined : finite(Number(`${whole.replaceAll(separator!, '')}.${fraction}`));
}

function finite(value: number): number | undefined {
  return Number.isFinite(value) ? value + 0 : undefined;
}
