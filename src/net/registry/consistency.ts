import { randomBytes } from 'node:crypto';
import { makeProfile } from '../../engine/digest.ts';
import type { HaloPublished } from '../../engine/events.ts';
import { signEvent } from '../../engine/format/event-signature.ts';
import { accepted } from '../../engine/refusal.ts';
import { Referee } from '../../projections/referee.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import type { Registry } from './registry.ts';

export interface Consistency {
  /** The share of acknowledged writes that a reader finds intact. */
  share: number;
  writers: number;
  writes: number;
}

const CAPABILITY = 'capability/consistency-check';

/**
 * Lets many vacants publish at once, each several versions in turn, and then reads the registry back. A write is intact
 * if the verified log holds it exactly once, and its writer's last version is the one that is listed. This leaves
 * halos behind, so give it a registry of its own.
 */
export async function checkConsistency(connect: () => Registry, writers = 50, versions = 4): Promise<Consistency> {
  const written = await Promise.all(Array.from({ length: writers }, () => publishVersions(connect(), versions)));
  const reader = connect();
  try {
    const copies = new Map<string | undefined, number>();
    for (const { event } of await reader.entries()) copies.set(event.sig, (copies.get(event.sig) ?? 0) + 1);
    const listed = await listedSignatures(reader);
    const intact = written
      .filter((halos) => listed.has(halos.at(-1)!.sig))
      .flatMap((halos) => halos.filter(({ sig }) => copies.get(sig) === 1));
    return { share: intact.length / (writers * versions), writers, writes: writers * versions };
  } finally {
    await reader.close();
  }
}

async function publishVersions(registry: Registry, versions: number): Promise<HaloPublished[]> {
  const signer = fastestCrypto().signer(randomBytes(32));
  const by = signer.id;
  const rules = new Referee({ owner: by });
  const profile = makeProfile({ capabilities: [CAPABILITY] });
  rules.execute({ type: 'create', by, at: Date.now(), label: 'writer', profile });
  const halos: HaloPublished[] = [];
  try {
    while (halos.length < versions) {
      const [event] = accepted(rules.execute({ type: 'publish', by, at: rules.now, capability_text: 'A check' }));
      const halo = signEvent(event as HaloPublished, signer);
      await registry.submit([halo]);
      halos.push(halo);
    }
  } finally {
    await registry.close();
  }
  return halos;
}

async function listedSignatures(registry: Registry): Promise<Set<string | undefined>> {
  const listed = new Set<string | undefined>();
  let after: string | undefined;
  do {
    const page = await registry.halos({ capability: CAPABILITY, after, limit: 16 });
    for (const { sig } of page.halos) listed.add(sig);
    after = page.next ?? undefined;
  } while (after !== undefined);
  return listed;
}
