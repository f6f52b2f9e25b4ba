import type { BirthPath, VacantId } from '../../engine/events.ts';
import { canReview, type Status, statusAt } from '../../engine/rules/lifecycle.ts';
import { actingIdentity } from '../../store/create-identity.ts';
import { type Identity, withLogbook } from '../../store/home.ts';
import type { Logbook } from '../../store/logbook.ts';
import type { Site } from './site.ts';

export interface VacantStatus {
  name: string;
  vacant_id: VacantId;
  state: Status;
  can_review: boolean;
  capabilities: string[];
  tools: string[];
  substrates: string[];
  halo: { version: number; capability_text: string; endpoint: string | null } | null;
  path: BirthPath | null;
  parents: readonly VacantId[];
  closed: boolean;
  last_event_at: number;
  /** `own_events` leaves out the events of others that it has received. */
  logbook: { path: string; entries: number; own_events: number };
}

export async function readStatus(site: Site, name: string): Promise<VacantStatus> {
  const identity = await actingIdentity(site.home, name);
  return withLogbook(identity, (logbook) => statusOf(identity, logbook), site);
}

export function statusOf({ name, id, files }: Identity, logbook: Logbook): VacantStatus {
  const { owner, state } = logbook;
  const { profile, halo } = owner;
  return {
    name,
    vacant_id: id,
    state: statusAt(owner, logbook.now(), state.rules),
    can_review: canReview(owner, logbook.now(), state.rules),
    capabilities: profile.capabilities,
    tools: profile.tools,
    substrates: profile.substrates,
    halo: halo && { version: halo.version, capability_text: halo.capability_text, endpoint: halo.endpoint ?? null },
    path: owner.path,
    parents: owner.parents,
    closed: owner.closed,
    last_event_at: owner.lastAt,
    logbook: { path: files.log, entries: logbook.position().events, own_events: owner.nextSeq },
  };
}
