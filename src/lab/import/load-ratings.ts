import type { LogOpened, VacantId } from '../../engine/events.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { optionsFor, Referee } from '../../projections/referee.ts';
import { startsLikeLog } from '../../store/find-logs.ts';
import { verifyLog } from '../../store/verify-log.ts';
import { damagedLog } from '../replay-log.ts';
import { anchorsOf } from './ratings.ts';
import { RatingsBuilder } from './ratings-builder.ts';
import { namedAnchors, type RatingsRead, type ReadRatingsOptions, readRatings } from './read-ratings.ts';

/** The ratings in a table, or in a log that was imported from one. */
export async function loadRatings(path: string, options: ReadRatingsOptions = {}): Promise<RatingsRead> {
  if (!startsLikeLog(path)) return readRatings(path, options);
  const { columns = {}, scale, timeUnit, dateOrder } = options;
  if ([...Object.values(columns), scale, timeUnit, dateOrder].some((option) => option !== undefined)) {
    throw new VacantError(
      'already_imported',
      `${path} is a log, so the flags for reading a table do not apply.`,
      'usage',
    );
  }
  const builder = new RatingsBuilder();
  let header!: LogOpened;
  let referee!: Referee;
  const labelOf = (id: VacantId): string => referee.state.vacants.get(id)?.label ?? id;
  const { problem } = await verifyLog(path, {
    rules(opened) {
      if (opened.imported === undefined) {
        throw new VacantError(
          'not_imported',
          `${path} is not an imported log. \`vacant replay\` rescores it.`,
          'usage',
        );
      }
      header = opened;
      referee = new Referee(optionsFor(opened));
      return (entry) => {
        const refusal = referee.admit(entry);
        if (entry.type === 'rating.imported')
          builder.add(labelOf(entry.by), labelOf(entry.subject), entry.score, entry.at);
        return refusal;
      };
    },
  });
  if (problem !== undefined) throw damagedLog(path, problem);
  const ratings = builder.finish(header.imported!, null);
  const named = namedAnchors(builder, options.anchors?.length ? options.anchors : header.anchors!.map(labelOf));
  // Anchors that the import chose stay a choice, which a test that hides ratings makes again without them.
  const wereChosen = !options.anchors?.length && String(named) === String(anchorsOf(ratings));
  return { ratings: wereChosen ? ratings : { ...ratings, namedAnchors: named }, selfRatings: 0 };
}
