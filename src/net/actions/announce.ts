import type { VacantEvent } from '../../engine/events.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Identity } from '../../store/home.ts';
import { birthPapers } from '../../store/kin.ts';
import type { Logbook } from '../../store/logbook.ts';
import { addListing, listingsOf } from '../../store/whereabouts.ts';
import { type Site, withRegistry } from './site.ts';

/**
 * Brings the embedded registry, and every shared one that lists a vacant, up to date with its logbook. It can be
 * repeated. A vacant that has never had a halo is told to nobody.
 */
export async function announce(
  site: Site,
  identity: Identity,
  logbook: Logbook,
  more: VacantEvent[] = [],
): Promise<void> {
  if (logbook.owner.haloVersion === 0) return;
  const events = [...birthPapers(identity), ...standingOf(logbook), ...more];
  const faults: string[] = [];
  for (const registry of new Set([undefined, site.registry, ...listingsOf(identity)])) {
    try {
      await withRegistry({ ...site, registry }, (opened) => opened.submit(events));
      if (registry !== undefined) addListing(identity, registry);
    } catch (error) {
      if (!(error instanceof VacantError)) throw error;
      faults.push(error.message);
    }
  }
  if (faults.length === 0) return;
  const again = `vacant heartbeat ${identity.name}${site.registry === undefined ? '' : ` --registry ${site.registry}`}`;
  const message = `${identity.name}'s logbook is written, but a registry was not told. ${faults.join(' ')}`;
  throw new VacantError('registry_not_told', `${message} \`${again}\` tells it again.`);
}

export function isShared({ registry }: Site, identity: Identity): boolean {
  return registry !== undefined || listingsOf(identity).length > 0;
}

/** The events that settle whether a vacant is listed now, in its own order. */
function standingOf(logbook: Logbook): VacantEvent[] {
  const latest = new Map<string, VacantEvent[]>();
  for (const event of logbook.eventsHolding('"type":"vacant.')) {
    if (event.by !== logbook.id || event.type === 'vacant.born') continue;
    if (event.type === 'vacant.graduated') latest.set('graduation', [logbook.find(event.approval)!, event]);
    else if (!latest.has('life')) latest.set('life', [event]);
  }
  for (const event of logbook.eventsHolding('"type":"halo.')) {
    if (event.by !== logbook.id) continue;
    latest.set('halo', [event]);
    break;
  }
  return [...latest.values()].sort((a, b) => a.at(-1)!.seq - b.at(-1)!.seq).flat();
}
