import { VacantError } from '../../log/vacant-error.ts';
import { foldHeading, quoteCell, type UserTable } from '../table/read-table.ts';

export const ROLES = ['rater', 'rated', 'score', 'time'] as const;
export type Role = (typeof ROLES)[number];

/** Places from 0. `clock` holds the time of day where the date has a column to itself. */
export type RatingColumns = Record<Role, number> & { clock?: number };

/** A column's heading, or its place from 1. */
export type ColumnChoices = Partial<Record<Role, string>>;

const ofUsers = (names: string[]): string[] =>
  names.flatMap((name) => ['', '_id', 'id', '_name', '_user'].map((suffix) => name + suffix));

/** For each role, the headings that settle it, then those that do if none of the first is there. */
const HEADINGS: Record<Role, string[][]> = {
  rater: [ofUsers(['rater', 'reviewer', 'truster', 'trustor']), ofUsers(['source', 'src', 'from', 'author', 'voter'])],
  rated: [ofUsers(['rated', 'ratee', 'reviewee', 'trustee']), ofUsers(['target', 'dst', 'to', 'subject', 'provider'])],
  score: [
    ['score', 'rating', 'stars'],
    ['weight', 'value', 'vote', 'sign'],
  ],
  time: [
    ['timestamp', 'datetime', 'date_time', 'unix_time', 'date'],
    ['time', 'at', 'created_at', 'created', 'when', 'day'],
  ],
};

export function knownHeadings(choices: ColumnChoices): string[] {
  return [...Object.values(HEADINGS).flat(2), ...Object.values(choices).filter((choice) => choice !== undefined)];
}

export function findColumns(table: UserTable, choices: ColumnChoices): RatingColumns {
  if (table.width < ROLES.length) {
    throw unclear(table, `needs columns for rater, rated, score and time, and has ${table.width}`);
  }
  // A unit or remark in brackets is no part of the name.
  const headings = table.header?.map((heading) => foldHeading(heading.replace(/\s*[([].*/, ''))) ?? [];
  const chosen = ROLES.map((role) =>
    choices[role] === undefined ? undefined : chosenColumn(table, role, choices[role]),
  );
  const free = headings.map((heading, column) => (chosen.includes(column) ? '' : heading));
  const found = ROLES.map((role, place) => chosen[place] ?? namedColumn(table, role, free));
  const missing = ROLES.filter((_, place) => found[place] === undefined);
  const used = (column: number): boolean => table.sample.some((cells) => cells[column]);
  const spare = Array.from({ length: table.width }, (_, column) => column).filter(
    (column) => used(column) && !found.includes(column),
  );
  const inPlace = found.every((column, place) => column === undefined || column === place);
  if (missing.length > 0 && (spare.length !== missing.length || (missing.length > 1 && !inPlace))) {
    const flags = missing.map((role) => `--${role}`).join(', ');
    throw unclear(table, `does not say which column is which. Give ${flags} a heading or a position from 1`);
  }
  const [rater, rated, score, time] = found.map((column) => column ?? spare.shift()!) as [
    number,
    number,
    number,
    number,
  ];
  if (new Set([rater, rated, score, time]).size < ROLES.length)
    throw unclear(table, 'cannot use one column for two things');
  const clock = headings[time] === 'date' ? headings.indexOf('time') : -1;
  return { rater, rated, score, time, ...(table.sample[0]?.[clock]?.match(/^\d\d?:\d\d/) && { clock }) };
}

function chosenColumn(table: UserTable, role: Role, choice: string): number {
  const named = table.header?.findIndex((heading) => foldHeading(heading) === foldHeading(choice)) ?? -1;
  if (named >= 0) return named;
  if (/^[1-9]\d*$/.test(choice) && Number(choice) <= table.width) return Number(choice) - 1;
  throw unclear(
    table,
    `has no column ${quoteCell(choice)} for --${role}. Give a heading or a position from 1 to ${table.width}`,
  );
}

function namedColumn(table: UserTable, role: Role, headings: readonly string[]): number | undefined {
  for (const names of HEADINGS[role]) {
    const columns = headings.flatMap((heading, column) => (names.includes(heading) ? [column] : []));
    if (columns.length > 1)
      throw unclear(table, `has more than one column that could be the ${role}. Choose with --${role}`);
    if (columns.length === 1) return columns[0];
  }
  return undefined;
}

function unclear({ path, header }: UserTable, problem: string): VacantError {
  const headings = header === null ? '' : ` Its headings are ${header.slice(0, 20).map(quoteCell).join(', ')}.`;
  return new VacantError('unclear_columns', `${path} ${problem}.${headings}`, 'usage');
}
