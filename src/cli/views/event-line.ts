import type { VacantEvent } from '../../engine/events.ts';
import { DAY_MS } from '../../engine/time.ts';
import { eventDetail, type LabelOf } from '../../projections/event-detail.ts';
import { bold, dim, type Line } from '../command.ts';

/** One simulated event, as `--tail` shows it on a terminal. */
export function eventLine(event: VacantEvent, labelOf: LabelOf): Line {
  const clock = `day ${Math.floor(event.at / DAY_MS)} ${new Date(event.at).toISOString().slice(11, 23)}`;
  return [dim(clock), ` [${labelOf(event.by)}] `, bold(event.type), ` ${eventDetail(event, labelOf)}`.trimEnd()];
}
