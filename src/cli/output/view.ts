// What a terminal shows, as data. Styles stay apart from text until the last moment, so all text can be neutralised.

export interface Styled {
  readonly text: string;
  /** An SGR parameter. */
  readonly style: number;
}

export type Span = string | Styled;
export type Line = Span | readonly Span[];

/** Numbers are aligned right, with three decimals in a column that has fractions. Null shows as a dash. */
export type Cell = Span | number | bigint | boolean | null | undefined;

export interface Table {
  readonly header: readonly string[];
  readonly rows: Iterable<readonly Cell[]>;
}

export type View = Iterable<Line | Table>;

export const bold = (text: string): Styled => ({ text, style: 1 });
export const dim = (text: string): Styled => ({ text, style: 2 });
export const red = (text: string): Styled => ({ text, style: 31 });
export const green = (text: string): Styled => ({ text, style: 32 });
export const yellow = (text: string): Styled => ({ text, style: 33 });

/** An empty header leaves the first row out. */
export function table(header: readonly string[], rows: Iterable<readonly Cell[]>): Table {
  return { header, rows };
}

/** Every leaf of a value beside its path. */
export function fields(value: unknown): Table {
  return table([], leaves(value, ''));
}

function* leaves(value: unknown, path: string): Iterable<readonly Cell[]> {
  if (typeof value !== 'object' || value === null) {
    if (value !== undefined) yield [dim(path), leafText(value)];
    return;
  }
  const entries =
    value instanceof Map
      ? [...value]
      : Object.entries(Symbol.iterator in value ? [...(value as Iterable<unknown>)] : value);
  if (entries.length === 0) yield [dim(path), 'none'];
  for (const [key, child] of entries) yield* leaves(child, path ? `${path}.${key}` : key);
}

function leafText(value: unknown): string | null {
  if (typeof value === 'number' && !Number.isInteger(value)) return String(Number(value.toPrecision(6)));
  return value === null ? null : String(value);
}
