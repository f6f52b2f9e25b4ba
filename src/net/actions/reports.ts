import type { VacantId } from '../../engine/events.ts';
import { isAwake, type Status, statusAt } from '../../engine/rules/lifecycle.ts';
import { acceptsSubstrate } from '../../engine/rules/names.ts';
import type { Vacant } from '../../engine/state.ts';
import { descendantsOf, type LineageNode, lineageOf } from '../../projections/lineage.ts';
import { type ReputationReport, reputationReports } from '../../projections/reputation/report.ts';
import type { World } from '../../projections/world.ts';

export interface Standing extends ReputationReport {
  vacant_id: VacantId;
  /** What it calls itself. */
  label: string;
  state: Status;
}

export interface Found {
  rank: number;
  vacant_id: VacantId;
  label: string;
  capabilities: string[];
  capability_text: string;
  substrates: string[];
  endpoint: string | null;
  mean: number;
  ucb: number;
  insufficient_data: boolean;
}

/** A local vacant goes by its name. Any other goes by its id, since anyone can choose any label. */
export function keyOf({ state }: World, { id, label }: Vacant): string {
  return state.labels.get(label) === id ? label : id;
}

/** Those that offer something or have answered, which leaves out the operator and mere callers. */
function providers({ state }: World): Vacant[] {
  return [...state.vacants.values()].filter(
    ({ profile, halo, answers }) => profile.capabilities.length > 0 || halo !== null || answers.length > 0,
  );
}

/** Best first. With `only`, that vacant alone, still ranked among all. */
export function standings(world: World, only?: Vacant): Map<string, Standing> {
  const vacants = [...new Set([...providers(world), ...(only ? [only] : [])])];
  const rows = reputationReports(world.assess(), vacants).map((report, index): [string, Standing] => {
    const vacant = vacants[index]!;
    const state = statusAt(vacant, world.now, world.state.rules);
    return [keyOf(world, vacant), { vacant_id: vacant.id, label: vacant.label, state, ...report }];
  });
  const wanted = rows.filter(([, { vacant_id }]) => only === undefined || vacant_id === only.id);
  return new Map(wanted.sort(([, a], [, b]) => a.rank - b.rank));
}

/** Parents come before their children. With `only`, that vacant with its ancestors and descendants. */
export function families(world: World, only?: Vacant): Map<string, LineageNode> {
  const { vacants } = world.state;
  const line = new Set(only ? [only] : [...vacants.values()].filter(({ profile }) => profile.substrates.length > 0));
  for (const member of line) for (const parent of member.parents) line.add(vacants.get(parent)!);
  if (only !== undefined) for (const member of descendantsOf(world, (vacant) => vacant === only)) line.add(member);
  const nodes = lineageOf(world);
  return new Map(
    [...line]
      .sort((a, b) => a.generation - b.generation || a.index - b.index)
      .map((vacant) => [
        keyOf(world, vacant),
        { ...nodes[vacant.index]!, parents: vacant.parents.map((id) => keyOf(world, vacants.get(id)!)) },
      ]),
  );
}

/**
 * Published halos that offer the capability, best first by UCB. If none offers it exactly, those whose capabilities or
 * text hold all its words.
 */
export function search(world: World, capability: string, substrate?: string): Found[] {
  const listed = [...world.state.vacants.values()].filter(
    (vacant) => vacant.halo && isAwake(vacant) && (!substrate || acceptsSubstrate(vacant.halo.substrates, substrate)),
  );
  const exact = listed.filter(({ halo }) => halo!.capabilities.includes(capability));
  const words = capability.toLowerCase().split(/\s+/);
  const mentions = ({ halo }: Vacant): boolean => {
    const text = [...halo!.capabilities, halo!.capability_text].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const matches = exact.length > 0 ? exact : listed.filter(mentions);
  const assessment = world.assess();
  const reports = reputationReports(assessment, matches);
  const found = matches.map((vacant, index) => {
    const { capabilities, capability_text, substrates, endpoint = null } = vacant.halo!;
    const { factual, logical, relevance } = (substrate ? reports[index]!.substrates[substrate] : reports[index]) ?? {};
    const score = (of: 'mean' | 'ucb'): number => Number(assessment[of](vacant, { substrate }).toFixed(6));
    const insufficient_data = [factual, logical, relevance].every((posterior) => posterior?.insufficient_data ?? true);
    const halo = { capabilities, capability_text, substrates, endpoint };
    return {
      vacant_id: vacant.id,
      label: vacant.label,
      ...halo,
      mean: score('mean'),
      ucb: score('ucb'),
      insufficient_data,
    };
  });
  let rank = 0;
  return found
    .sort((a, b) => b.ucb - a.ucb)
    .map((row, place) => {
      if (row.ucb !== found[place - 1]?.ucb) rank = place + 1;
      return { rank, ...row };
    });
}
