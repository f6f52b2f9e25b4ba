import { DAY_MS } from '../../engine/time.ts';
import { anchorWindow, type Ratings } from '../import/ratings.ts';
import { type Contender, Forecaster, historiesFor, type Subjects } from './forecaster.ts';

/** The rows that are forecast, and the calendar days (UTC) that they fall on. */
export interface Span {
  first: number;
  end: number;
  /** The first row of each of those days. The earliest may come before `first`. */
  dayStarts: number[];
}

/** The second half of the rows before `end`. It starts later if the anchors were chosen from that day's ratings. */
export function secondHalf(ratings: Ratings, end: number): Span {
  const dayOf = (row: number): number => Math.floor(ratings.at[row]! / DAY_MS);
  const lastSeenDay = dayOf(ratings.namedAnchors === null ? anchorWindow(ratings) - 1 : 0);
  let first = Math.floor(end / 2);
  while (first < end && dayOf(first) <= lastSeenDay) first++;
  if (first === end) return { first, end, dayStarts: [] };
  let dayStart = first;
  while (dayOf(dayStart - 1) === dayOf(first)) dayStart--;
  const dayStarts = [dayStart];
  for (let row = first + 1; row < end; row++) if (dayOf(row) !== dayOf(row - 1)) dayStarts.push(row);
  return { first, end, dayStarts };
}

/**
 * Each contender's score of the rated user, for each row of the span, from earlier days alone. All the evidence is
 * weighed on `weighings` of the days, spread evenly; a day in between counts its ratings under the last weighing.
 */
export function forecastByDay(
  subjects: Subjects,
  { first, end, dayStarts }: Span,
  contenders: readonly Contender[],
  weighings: number,
  onDay?: (done: number, days: number) => void,
): Float64Array[] {
  const { at, rated } = subjects.ratings;
  const histories = historiesFor(subjects, contenders);
  const forecasts = contenders.map(() => new Float64Array(end - first));
  const forecasters: Forecaster[] = [];
  const periodOf = (day: number): number => Math.floor((day * weighings) / dayStarts.length);
  for (const [day, dayStart] of dayStarts.entries()) {
    const midnight = at[dayStart]! - (at[dayStart]! % DAY_MS);
    const dayEnd = dayStarts[day + 1] ?? end;
    for (const [place, contender] of contenders.entries()) {
      const history = histories[place]!;
      history.hearUntil(dayStart);
      if (periodOf(day) !== periodOf(day - 1)) forecasters[place] = new Forecaster(history, contender, midnight);
      for (let row = Math.max(first, dayStart); row < dayEnd; row++) {
        forecasts[place]![row - first] = forecasters[place]!.score(rated[row]!);
      }
    }
    onDay?.(day + 1, dayStarts.length);
  }
  return forecasts;
}
