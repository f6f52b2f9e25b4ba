import type { Entry } from '../../engine/events.ts';
import { eventDetail } from '../../projections/event-detail.ts';
import type { EventRow } from '../protocol.ts';

const KEPT = 40;

/** The last few entries of a stream. */
export class EventTail {
  count = 0;
  private readonly entries: Entry[] = [];

  add(entry: Entry): void {
    this.entries[this.count++ % KEPT] = entry;
  }

  /** Newest first. */
  rows(labelOf: (id: string) => string): EventRow[] {
    return this.entries.map((_, age) => {
      const position = this.count - age;
      const entry = this.entries[(position - 1) % KEPT]!;
      const event = entry.type === 'received' ? entry.event : entry;
      return { position, at: entry.at, by: labelOf(event.by), type: event.type, detail: eventDetail(event, labelOf) };
    });
  }
}
