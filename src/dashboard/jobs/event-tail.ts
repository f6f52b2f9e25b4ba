import type { Entry } from '../../engine/events.ts';
import { eventDetail } from '../../projections/event-detail.ts';
import type { EventRow } from '../protocol.ts';

const KEPT = 40;

/** The last few entries of a stream. */
export class EventTail {
  count = 0;
  private added = 0;
  private readonly entries: Entry[] = [];
  private readonly positions: number[] = [];

  add(entry: Entry): void {
    const slot = this.added++ % KEPT;
    this.entries[slot] = entry;
    this.positions[slot] = ++this.count;
  }

  /** An idle vacant's heartbeats would push every call out of the list within minutes. */
  addUnlessHeartbeat(entry: Entry): void {
    if ((entry.type === 'received' ? entry.event : entry).type === 'heartbeat') this.count++;
    else this.add(entry);
  }

  /** Newest first. */
  rows(labelOf: (id: string) => string): EventRow[] {
    return this.entries.map((_, age) => {
      const slot = (this.added - 1 - age) % KEPT;
      const [entry, position] = [this.entries[slot]!, this.positions[slot]!];
      const event = entry.type === 'received' ? entry.event : entry;
      return { position, at: entry.at, by: labelOf(event.by), type: event.type, detail: eventDetail(event, labelOf) };
    });
  }
}
