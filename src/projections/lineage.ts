import type { BirthPath, VacantId } from '../engine/events.ts';
import { type Status, statusAt } from '../engine/rules/lifecycle.ts';
import type { Vacant } from '../engine/state.ts';
import type { CustodyReport } from './custody.ts';
import type { World } from './world.ts';

/** A vacant's place in the world: who it is, its state and its descent. */
export interface LineageNode {
  vacant_id: VacantId;
  state: Status;
  /** 1 for a root. */
  generation: number;
  path: BirthPath | null;
  /** Labels. */
  parents: string[];
  closed: boolean;
  custody: CustodyReport | null;
  /** An ancestor has stopped proving that it holds its key, so the descent can no longer be attributed for sure. */
  ancestor_custody_uncertain: boolean;
}

/** One node for each vacant, in order of index. */
export function lineageOf(world: World): LineageNode[] {
  const { state, custody, now } = world;
  const doubted = descendantsOf(world, (vacant) => custody.isUncertain(vacant, now));
  return Array.from(state.vacants.values(), (vacant) => ({
    vacant_id: vacant.id,
    state: statusAt(vacant, now, state.rules),
    generation: vacant.generation,
    path: vacant.path,
    parents: vacant.parents.map((id) => state.vacants.get(id)!.label),
    closed: vacant.closed,
    custody: custody.report(vacant, now),
    ancestor_custody_uncertain: doubted.has(vacant),
  }));
}

/** Every vacant that has such an ancestor. */
export function descendantsOf({ state }: World, isAncestor: (vacant: Vacant) => boolean): Set<Vacant> {
  const children = [...state.vacants.values()].filter((vacant) => vacant.parents.length > 0);
  const found = new Set<Vacant>();
  for (const child of children.sort((a, b) => a.generation - b.generation)) {
    const parents = child.parents.map((id) => state.vacants.get(id)!);
    if (parents.some((parent) => found.has(parent) || isAncestor(parent))) found.add(child);
  }
  return found;
}
