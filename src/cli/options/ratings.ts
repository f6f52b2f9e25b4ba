import { parseScale } from '../../lab/import/rating-scale.ts';
import { DATE_ORDERS, TIME_UNITS } from '../../lab/import/rating-time.ts';
import { isNegative, type Ratings } from '../../lab/import/ratings.ts';
import type { ReadRatingsOptions } from '../../lab/import/read-ratings.ts';
import { type Context, flag, type Values } from '../command.ts';
import { commaSeparated } from './settings.ts';

const COLUMN = { placeholder: 'COLUMN' };

/** How to read a table of ratings. */
export const ratingFlags = {
  rater: flag.text('rater', 'The column of who gave the rating: a heading, or a position from 1', COLUMN),
  rated: flag.text('rated', 'The column of who got it', COLUMN),
  score: flag.text('score', 'The column of the score', COLUMN),
  time: flag.text('time', 'The column of the date or Unix time', COLUMN),
  scale: flag.text('scale', 'The ends of the scale, as in --scale=-10:10. Default: the usual one that fits', {
    placeholder: 'WORST:BEST',
  }),
  timeUnit: flag.choice('time-unit', TIME_UNITS, 'What a time that is a bare number counts'),
  dateOrder: flag.choice('date-order', DATE_ORDERS, 'How to read a date such as 01/02/2024'),
  anchors: flag.text('anchors', 'Trusted users. Default: the ten most favourably rated in the first fifth', {
    repeated: true,
    placeholder: 'NAME,…',
  }),
};

export function readingOptions(values: Values<typeof ratingFlags>): ReadRatingsOptions {
  const { rater, rated, score, time, scale, timeUnit, dateOrder, anchors } = values;
  return {
    columns: { rater, rated, score, time },
    scale: scale === undefined ? undefined : parseScale(scale),
    timeUnit,
    dateOrder,
    anchors: commaSeparated(anchors),
  };
}

export function warnOfSelfRatings(context: Context, count: number): void {
  if (count > 0) context.warn(`Left out ${count} ${count === 1 ? 'row' : 'rows'} in which users rate themselves.`);
}

/** Most real ratings are favourable, so a mostly negative table suggests that its scale was guessed wrongly. */
export function warnOfDoubtfulScale(context: Context, { score, scale }: Ratings): void {
  const negative = score.reduce((count, value) => count + Number(isNegative(value)), 0);
  if (negative <= score.length / 2) return;
  context.warn(
    `On a scale of ${scale.worst} to ${scale.best}, ${negative} of ${score.length} ratings are negative. If the table has another scale, read it with --scale=WORST:BEST.`,
  );
}
