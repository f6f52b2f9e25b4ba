import type { ImportedScale } from '../../engine/events.ts';
import { round6 } from '../../engine/maths.ts';
import { isName } from '../../engine/rules/names.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { quoteCell, readTable, type UserTable } from '../table/read-table.ts';
import { type ColumnChoices, findColumns, knownHeadings } from './rating-columns.ts';
import { likelyScale } from './rating-scale.ts';
import { type TimeOptions, timeReader } from './rating-time.ts';
import type { Ratings } from './ratings.ts';
import { RatingsBuilder } from './ratings-builder.ts';

export interface ReadRatingsOptions extends TimeOptions {
  columns?: ColumnChoices;
  /** By default, the usual scale that fits the scores. */
  scale?: ImportedScale;
  /** Users' names. */
  anchors?: readonly string[];
}

export interface RatingsRead {
  ratings: Ratings;
  /** Rows that were left out because the rules let nobody judge themselves. */
  selfRatings: number;
}

/** How exports spell an empty cell. Taken as a name, all of them would become one busy user. */
const MISSING = new Set(['NA', 'N/A', '#N/A', 'NaN', 'NULL', 'null', '\\N']);

/** Reads a table of rater, rated, score and time. */
export function readRatings(path: string, options: ReadRatingsOptions = {}): RatingsRead {
  const table = readTable(path, knownHeadings(options.columns ?? {}));
  if (table.sample.length === 0) throw noRatings(path);
  const columns = findColumns(table, options.columns ?? {});
  const timeOf = timeReader(table, columns.time, options);
  const builder = new RatingsBuilder();
  const given = options.scale;
  let selfRatings = 0;
  let lowest = Number.POSITIVE_INFINITY;
  let highest = Number.NEGATIVE_INFINITY;
  table.eachRow((cells) => {
    const rater = nameIn(table, cells[columns.rater]!, 'the rater');
    const rated = nameIn(table, cells[columns.rated]!, 'the rated user');
    const score = table.number(cells[columns.score]!, 'the score');
    const time = cells[columns.time]!;
    const at = timeOf(columns.clock === undefined ? time : `${time} ${cells[columns.clock]}`.trim());
    if (given !== undefined && (score - given.worst) * (score - given.best) > 0) {
      throw table.fault(`the score ${score} is outside the scale ${given.worst}:${given.best}`);
    }
    if (score < lowest) lowest = score;
    if (score > highest) highest = score;
    if (rater === rated) selfRatings++;
    else builder.add(rater, rated, score, at);
  });
  if (builder.count === 0) throw noRatings(path);
  const scale = given ?? likelyScale(path, lowest, highest);
  const ratings = builder.finish(scale, namedAnchors(builder, options.anchors));
  const { score } = ratings;
  for (let row = 0; row < score.length; row++)
    score[row] = round6((score[row]! - scale.worst) / (scale.best - scale.worst));
  return { ratings, selfRatings };
}

export function namedAnchors(builder: RatingsBuilder, names: readonly string[] = []): number[] | null {
  const users = names.map((name) => {
    const user = builder.userNamed(plainName(name));
    if (user !== undefined) return user;
    throw new VacantError('unknown_anchor', `The anchor ${quoteCell(name)} neither gives nor gets a rating.`, 'usage');
  });
  return users.length === 0 ? null : [...new Set(users)];
}

/** One spelling for what looks alike. A column of ids that was held as floats comes out as `6.0`. */
function plainName(name: string): string {
  if (!/[^ -~]|[.,]0$/.test(name)) return name;
  return name
    .normalize()
    .replaceAll('\u00a0', ' ')
    .replace(/^(\d+)[.,]0$/, '$1');
}

function nameIn(table: UserTable, cell: string, what: string): string {
  const name = plainName(cell);
  if (name === '' || MISSING.has(name)) throw table.fault(`${what} is missing`);
  if (!isName(name)) throw table.fault(`the name of ${what} is over 200 characters`);
  return name;
}

function noRatings(path: string): VacantError {
  return new VacantError('no_ratings', `${path} holds no rating of one user by another.`, 'usage');
}
