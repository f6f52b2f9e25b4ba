import type { HaloPublished } from '../../engine/events.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { actingIdentity, createIdentity, type IdentitySpec, isOperator } from '../../store/create-identity.ts';
import { getIdentity, type Identity, withLogbook } from '../../store/home.ts';
import { readHomeWorld } from '../../store/home-world.ts';
import type { Logbook, Signed } from '../../store/logbook.ts';
import { parseEndpoint } from '../a2a/a2a-client.ts';
import { heartbeatOf } from '../heartbeats.ts';
import { announce, isShared } from './announce.ts';
import type { Site } from './site.ts';
import { statusOf, type VacantStatus } from './status.ts';

export interface HaloSpec {
  /** What the vacant does, in words. By default, what its last halo said. */
  capability_text?: string;
  /** Where it takes calls. By default, what its last halo said. */
  endpoint?: string;
}

export interface VacantSpec extends IdentitySpec, HaloSpec {
  /** Leaves it LOCAL: no halo is published. */
  local?: boolean;
}

/** A vacant after a command, with the events that the command wrote. */
export interface Changed extends VacantStatus {
  events: Signed[];
}

/** A key, a logbook and, unless `local`, a published halo. Never overwrites. */
export async function createVacant(site: Site, name: string, spec: VacantSpec = {}): Promise<VacantStatus> {
  refuseOperator(name, 'is made on first use. Choose another name');
  const afterBirth = (logbook: Logbook): Promise<unknown> =>
    logbook.execute({ type: 'publish', ...haloFields(logbook, spec) });
  const identity = await createIdentity(site.home, name, spec, spec.local ? {} : { afterBirth });
  const { events: _, ...status } = await change(site, identity, async () => []);
  return status;
}

export async function publish(site: Site, name: string, spec: HaloSpec = {}): Promise<Changed> {
  const identity = getIdentity(site.home, name);
  refuseOperator(identity.name, 'takes no calls, so it has no halo');
  return change(site, identity, (logbook) => logbook.execute({ type: 'publish', ...haloFields(logbook, spec) }));
}

export async function changeState(
  site: Site,
  name: string,
  type: 'unpublish' | 'hibernate' | 'revive' | 'sink',
): Promise<Changed> {
  const identity = getIdentity(site.home, name);
  refuseOperator(identity.name, 'makes calls and signs receipts, so it stays awake');
  const readings = type === 'revive' ? readHomeWorld(site.home).readings : undefined;
  return change(site, identity, (logbook) => logbook.execute({ type }, readings));
}

/** One heartbeat. It also tells shared registries anything that they have missed. */
export async function heartbeat(site: Site, name: string): Promise<Changed> {
  const identity = await actingIdentity(site.home, name);
  const use = async (logbook: Logbook): Promise<Changed> => {
    const events = await heartbeatOf(site, identity, logbook);
    if (isShared(site, identity)) await announce(site, identity, logbook);
    return { ...statusOf(identity, logbook), events };
  };
  return withLogbook(identity, use, site);
}

function change(site: Site, identity: Identity, act: (logbook: Logbook) => Promise<Signed[]>): Promise<Changed> {
  const use = async (logbook: Logbook): Promise<Changed> => {
    const events = await act(logbook);
    await announce(site, identity, logbook);
    return { ...statusOf(identity, logbook), events };
  };
  return withLogbook(identity, use, site);
}

export function haloFields(logbook: Logbook, spec: HaloSpec): HaloSpec & { capability_text: string } {
  const last = logbook.owner.halo ?? (logbook.owner.haloVersion === 0 ? undefined : lastHalo(logbook));
  return {
    capability_text: spec.capability_text ?? last?.capability_text ?? logbook.owner.profile.capabilities.join(', '),
    endpoint: spec.endpoint === undefined ? last?.endpoint : publicAddress(spec.endpoint),
  };
}

function lastHalo(logbook: Logbook): HaloPublished | undefined {
  for (const event of logbook.eventsHolding('"type":"halo.published"')) {
    if (event.type === 'halo.published' && event.by === logbook.id) return event;
  }
  return undefined;
}

function publicAddress(endpoint: string): string {
  const url = parseEndpoint(endpoint);
  if (url.username === '' && url.password === '') return url.href.replace(/\/$/, '');
  throw new VacantError(
    'bad_endpoint',
    'A halo is public and permanent, so its address cannot hold a password.',
    'usage',
  );
}

export function refuseOperator(name: string, reason: string): void {
  if (isOperator(name)) throw new VacantError('operator_reserved', `The operator ${reason}.`, 'usage');
}
