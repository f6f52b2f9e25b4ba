import type { Settings } from '../../engine/params.ts';
import { type Plan, sourcesOf } from '../../scenarios/plan.ts';
import { playKey } from '../../scenarios/shared-play.ts';
import type { Backlog } from './dispatch.ts';
import type { CachedRun } from './run-cache.ts';

/** What one cell still lacks. */
export interface CellWork {
  set: Settings;
  plan: Plan;
  seeds: number[];
  accept(runs: CachedRun[]): void;
}

/** Each cell of a play holds scores of its own in memory, and beyond this many the play is a small part of the cost. */
const MAX_CELLS_PER_PLAY = 16;

/** Puts cells together that have the same events and lack the same seeds. */
export function backlogsOf(cells: readonly CellWork[]): Backlog[] {
  const groups: CellWork[][] = [];
  const open = new Map<string, CellWork[]>();
  for (const cell of cells) {
    const key = `${playKey(cell.plan)}${cell.seeds}`;
    const group = open.get(key) ?? [];
    if (group.push(cell) === 1) groups.push(group);
    if (group.length < MAX_CELLS_PER_PLAY) open.set(key, group);
    else open.delete(key);
  }
  return groups.map((group) => ({
    scenario: group[0]!.plan.scenario.name,
    cells: group.map(({ set }) => set),
    seeds: group[0]!.seeds,
    sources: [...new Set(group.flatMap(({ plan }) => Object.values(sourcesOf(plan.scenario, plan.mechanism))))],
    accept(seeds, runs) {
      for (const [cell, { accept }] of group.entries()) accept(seeds.map((seed, place) => [seed, runs[place]![cell]!]));
    },
  }));
}
