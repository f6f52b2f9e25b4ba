import type { Entry, VacantEvent, VacantId } from '../../engine/events.ts';
import { callId } from '../../net/calls/call-id.ts';
import { eventDetail } from '../../projections/event-detail.ts';
import { listIdentities } from '../../store/home.ts';

const WORDS: Partial<Record<VacantEvent['type'], string>> = {
  'call.requested': 'REQUEST',
  'halo.published': 'PUBLISH',
  'halo.withdrawn': 'UNPUBLISH',
};
const RELIST_MS = 1000;

/** Words an entry of the named vacant's live logbook. Local vacants appear by name. */
export function entryWording(home: string): (name: string, entry: Entry) => string {
  let names = new Map<VacantId, string>();
  let listedAt = Number.NEGATIVE_INFINITY;

  function nameOf(id: VacantId): string {
    if (!names.has(id) && performance.now() - listedAt > RELIST_MS) {
      names = new Map(listIdentities(home).map(({ id, name }) => [id, name]));
      listedAt = performance.now();
    }
    return names.get(id) ?? id;
  }

  return (name, entry) => {
    const event = entry.type === 'received' ? entry.event : entry;
    const signed = `signed=ed25519:${event.sig?.slice(0, 12)}…`;
    if (entry.type === 'call.answered') {
      const call = callId({ by: nameOf(entry.call.by), seq: entry.call.seq });
      return `[${name}] CALL substrate=${entry.substrate} ${signed} outcome=${entry.outcome} call=${call}`;
    }
    const word = WORDS[event.type] ?? event.type.replace(/^vacant\.|\..*$/, '').toUpperCase();
    const lead = entry === event ? word : `RECEIVED ${event.type} from ${nameOf(event.by)}`;
    return [`[${name}]`, lead, eventDetail(event, nameOf), signed].filter(Boolean).join(' ');
  };
}
