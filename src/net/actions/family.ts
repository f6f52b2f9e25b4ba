import { decide } from '../../engine/decide.ts';
import { makeProfile, type ProfileSpec } from '../../engine/digest.ts';
import type {
  BirthPath,
  GraduationApproved,
  SpawnConsented,
  VacantBorn,
  VacantGraduated,
} from '../../engine/events.ts';
import { cite } from '../../engine/format/event-signature.ts';
import { accepted, RefusedError, refuse } from '../../engine/refusal.ts';
import { initialState, type State } from '../../engine/state.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { buildIdentity, checkNameFree, newKey } from '../../store/create-identity.ts';
import { getIdentity, type Identity, loadBundle, withLogbook } from '../../store/home.ts';
import { readHomeWorld } from '../../store/home-world.ts';
import { birthPapers } from '../../store/kin.ts';
import type { Logbook, Signed } from '../../store/logbook.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import { announce } from './announce.ts';
import { type Changed, type HaloSpec, haloFields, refuseOperator } from './lifecycle.ts';
import type { Site } from './site.ts';
import { statusOf } from './status.ts';

// Two logbooks cannot be written in one step. So the rules first decide the whole command over the vacants together,
// and then each writes its part, parent first. A crash in between leaves a consent or approval that nothing cites.

/** What the profile leaves out is inherited: for D4, the lists of both parents and the prompt of the first. */
export interface SpawnSpec extends ProfileSpec {
  path: BirthPath;
  /** The second parent of a D4 child. */
  coparent?: string;
}

export async function spawn(site: Site, parentName: string, name: string, spec: SpawnSpec): Promise<Changed> {
  const { home } = site;
  if ((spec.path === 'D4') !== (spec.coparent !== undefined)) {
    throw new VacantError('missing_consent', 'A D4 child needs a coparent, and no other child has one.', 'usage');
  }
  refuseOperator(name, 'is made on first use. Choose another name');
  checkNameFree(home, name);
  const parents = [parentName, ...(spec.coparent === undefined ? [] : [spec.coparent])].map((given) =>
    getIdentity(home, given),
  );
  return withLogbooks(site, parents, async (logbooks) => {
    const inherited = (list: 'tools' | 'capabilities' | 'substrates'): string[] =>
      spec[list] ?? [...new Set(logbooks.flatMap(({ owner }) => owner.profile[list]))];
    const prompt = spec.prompt ?? loadBundle(parents[0]!).prompt;
    const substrates = inherited('substrates');
    const profile = makeProfile({
      prompt,
      substrates,
      tools: inherited('tools'),
      capabilities: inherited('capabilities'),
    });
    const key = newKey();
    const command = { by: parents[0]!.id, at: latest(logbooks), child: key.signer.id, coparent: parents[1]?.id };
    const drafts = accepted(
      decide(together(logbooks), { type: 'spawn', ...command, label: name, path: spec.path, profile }),
    );
    const consents: Signed<SpawnConsented>[] = [];
    for (const [index, logbook] of logbooks.entries())
      consents.push(await logbook.write(drafts[index] as SpawnConsented));
    const papers = [...parents.flatMap(birthPapers), ...consents];
    const birth = { path: spec.path, consents: consents.map((consent) => cite(consent, fastestCrypto())) };
    let born!: Signed<VacantBorn>;
    const child = await buildIdentity({
      home,
      name,
      key,
      bundle: { prompt, substrate: substrates[0]! },
      async beBorn(logbook) {
        await logbook.learn(papers);
        born = await logbook.write({ ...(drafts.at(-1) as VacantBorn), birth });
      },
    });
    for (const logbook of logbooks) await logbook.learn([...papers, born]);
    return withLogbook(child, (logbook) => ({ ...statusOf(child, logbook), events: [...consents, born] }), site);
  });
}

/** Makes a closed child ACTIVE. Its timing and style are measured against its parent's over all local logbooks. */
export async function graduate(site: Site, name: string, spec: HaloSpec = {}): Promise<Changed> {
  const identity = getIdentity(site.home, name);
  return withLogbook(
    identity,
    async (child) => {
      if (!child.owner.closed) throw new RefusedError(refuse('not_closed_child', identity.name));
      const halo = haloFields(child, spec);
      const { readings } = readHomeWorld(site.home);
      const events = await withLogbook(
        getIdentity(site.home, child.owner.parents[0]!),
        async (parent) => {
          const command = {
            type: 'graduate',
            by: parent.id,
            at: latest([parent, child]),
            child: child.id,
            ...halo,
          } as const;
          const drafts = accepted(decide(together([parent, child]), command, readings));
          const approved = await parent.write(drafts[0] as GraduationApproved);
          await child.receive(approved);
          const [graduated, published] = await Promise.all([
            child.write({ ...(drafts[1] as VacantGraduated), approval: cite(approved, fastestCrypto()) }),
            child.execute({ type: 'publish', ...halo }),
          ]);
          await parent.learn([graduated]);
          return [approved, graduated, ...published];
        },
        site,
      );
      await announce(site, identity, child);
      return { ...statusOf(identity, child), events };
    },
    site,
  );
}

/** A world of these logbooks' owners alone, for `decide` to read. */
function together(logbooks: readonly Logbook[]): State {
  return { ...initialState(), vacants: new Map(logbooks.map(({ id, owner }) => [id, owner])) };
}

function latest(logbooks: readonly Logbook[]): number {
  return Math.max(...logbooks.map((logbook) => logbook.now()));
}

function withLogbooks<Result>(
  site: Site,
  [first, ...others]: readonly Identity[],
  use: (logbooks: Logbook[]) => Promise<Result>,
): Promise<Result> {
  if (first === undefined) return use([]);
  return withLogbook(first, (logbook) => withLogbooks(site, others, (rest) => use([logbook, ...rest])), site);
}
