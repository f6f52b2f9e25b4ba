import { DAY_MS, MINUTE_MS } from '../../engine/time.ts';
import { quoteCell, type UserTable } from '../table/read-table.ts';

export const TIME_UNITS = ['s', 'ms', 'us', 'ns', 'days', 'excel'] as const;
export const DATE_ORDERS = ['dmy', 'mdy'] as const;

export interface TimeOptions {
  /** What a bare number counts. By default Unix time, in the unit that its size shows. */
  timeUnit?: (typeof TIME_UNITS)[number];
  /** How to read 01/02/2024. By default the table's other dates must settle it. */
  dateOrder?: (typeof DATE_ORDERS)[number];
}

const UNIT_MS = { s: 1000, ms: 1, us: 1e-3, ns: 1e-6, days: DAY_MS, excel: DAY_MS };
const EXCEL_DAYS_TO_1970 = 25_569;
const END_OF_9999 = Date.UTC(10_000, 0);
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const DATE =
  /^(?:[a-z]+day,? |[a-z]{3}, )?(\d{1,4}|[a-z]{3,9})[-/. ]+(\d\d?|[a-z]{3,9})[-/., ]+(\d{1,4})(?:(?:T|,? +)(.+))?$/i;
const PACKED_DATE = /^((?:19|20)\d\d)(\d\d)(\d\d)$/;
const CLOCK = /^(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]m)?\s*(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
/** What a spreadsheet saves for a Unix time in a narrow column. */
const ROUNDED = /^\d[.,]\d{1,5}e\+?\d+$/i;

/** Reads the cells of one column as integer milliseconds since 1970. A time without a zone is in UTC. */
export function timeReader(table: UserTable, column: number, options: TimeOptions): (cell: string) => number {
  const dateOrder = options.dateOrder ?? provenOrder(table, column);
  const fault = (cell: string, problem: string): Error => table.fault(`the time ${quoteCell(cell)} ${problem}`);

  function fromNumber(cell: string): number {
    const value = table.number(cell, 'the time');
    if (cell.length < 12 && ROUNDED.test(cell))
      throw fault(cell, 'has been rounded. Save the column with all its digits');
    const unit =
      options.timeUnit ??
      (value < 1e8 ? undefined : value < 1e11 ? 's' : value < 1e14 ? 'ms' : value < 1e17 ? 'us' : 'ns');
    if (unit === undefined)
      throw fault(cell, `is too small for a Unix time. Give --time-unit (${TIME_UNITS.join(', ')})`);
    if (unit === 'excel') return Math.round((value - EXCEL_DAYS_TO_1970) * DAY_MS);
    // By way of microseconds, so that 1.001 s is not cut to 1000 ms.
    return Math.floor(Math.round(value * UNIT_MS[unit] * 1000) / 1000);
  }

  function fromDate(cell: string, [, first = '', second = '', third = '', clock]: RegExpExecArray): number {
    let [year, month, day] = [first, second, third];
    if (!/^\d{4}$/.test(first)) {
      if (third.length !== 4) throw fault(cell, 'needs a year of four digits');
      const order = isWord(first) ? 'mdy' : isWord(second) || first === second ? 'dmy' : dateOrder;
      if (order === undefined) throw fault(cell, 'may have its day or its month first. Give --date-order dmy or mdy');
      [year, month, day] = order === 'dmy' ? [third, second, first] : [third, first, second];
    }
    const monthIndex = isWord(month) ? MONTHS.indexOf(month.slice(0, 3).toLowerCase()) : Number(month) - 1;
    const midnight = Date.UTC(Number(year), monthIndex, Number(day));
    const exists =
      monthIndex >= 0 && monthIndex < 12 && Number(day) > 0 && midnight < Date.UTC(Number(year), monthIndex + 1);
    const at = exists ? midnight + (clock === undefined ? 0 : sinceMidnight(clock)) : Number.NaN;
    if (Number.isNaN(at)) throw fault(cell, 'is not a date and time that exists');
    return at;
  }

  return (cell) => {
    const date =
      DATE.exec(cell) ?? (options.timeUnit === undefined && cell.length === 8 ? PACKED_DATE.exec(cell) : null);
    const at = date === null ? fromNumber(cell) : fromDate(cell, date);
    if (!(at >= 0 && at < END_OF_9999)) throw fault(cell, 'lies outside the years 1970 to 9999');
    return at;
  };
}

function isWord(part: string): boolean {
  return part > '9999';
}

/** NaN if it is no time of day. */
function sinceMidnight(clock: string): number {
  const [, hours, minutes, seconds = 0, fraction = '', half, sign, zoneHours = 0, zoneMinutes = 0] =
    CLOCK.exec(clock) ?? [];
  if (!(Number(hours) <= (half ? 12 : 23) && Number(minutes) < 60 && Number(seconds) <= 60)) return Number.NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hours);
  const ahead = (sign === '-' ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  const milliseconds = Number(fraction.slice(0, 3).padEnd(3, '0'));
  return (60 * hour + Number(minutes) - ahead) * MINUTE_MS + 1000 * Number(seconds) + milliseconds;
}

/** One day past the 12th, anywhere in the column, settles the order. Dates with dots have the day first everywhere. */
function provenOrder(table: UserTable, column: number): TimeOptions['dateOrder'] {
  const yearLast = /^(\d\d?)([-/.])(\d\d?)\2\d{4}/;
  const [, , mark] = yearLast.exec(table.sample[0]?.[column] ?? '') ?? [];
  if (mark === undefined) return undefined;
  let order: TimeOptions['dateOrder'];
  table.eachRow((cells) => {
    if (order !== undefined) return;
    const [, first, , second] = yearLast.exec(cells[column]!) ?? [];
    order = Number(first) > 12 ? 'dmy' : Number(second) > 12 ? 'mdy' : undefined;
  });
  return order ?? (mark === '.' ? 'dmy' : undefined);
}
