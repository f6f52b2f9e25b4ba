import type { Entry } from '../../engine/events.ts';
import { round6 } from '../../engine/maths.ts';
import { lineageOf } from '../../projections/lineage.ts';
import { DIMENSION_COUNT, DIMENSIONS } from '../../projections/reputation/dimensions.ts';
import { SOURCES } from '../../projections/reputation/evidence.ts';
import { reputationReports } from '../../projections/reputation/report.ts';
import type { World } from '../../projections/world.ts';
import type { TableWriter } from '../../store/sql/database.ts';
import type { RunTable } from './run-tables.ts';

/** Writers for the tables that are wanted. Rows go in the order of the columns in `RUN_TABLES`. */
export type RunWriters = Partial<Record<RunTable, TableWriter>>;

/** For the entry that the world has just applied. */
export function addEvent({ events }: RunWriters, run: string, world: World, entry: Entry): void {
  if (events === undefined) return;
  const event = entry.type === 'received' ? entry.event : entry;
  const author = world.state.vacants.get(event.by)?.index;
  events.add([run, world.position, event.type, author, event.seq, event.at, JSON.stringify(event)]);
}

/** For a world that has heard its whole log. Without `scored`, its mechanism is a stand-in whose numbers are left out. */
export function addProjections(writers: RunWriters, run: string, world: World, scored: boolean): void {
  if (writers.lineage) addLineage(writers.lineage, run, world);
  if (writers.reviews) addReviews(writers.reviews, run, world, scored);
  if (writers.reputation && scored) addReputation(writers.reputation, run, world);
}

function addLineage(table: TableWriter, run: string, world: World): void {
  for (const [index, node] of lineageOf(world).entries()) {
    const { vacant_id, state, generation, path, parents, closed, ancestor_custody_uncertain: doubted } = node;
    const { vacant, isAnchor } = world.conduct.find(vacant_id)!;
    table.add([
      run,
      index,
      vacant.label,
      vacant_id,
      state,
      generation,
      path,
      JSON.stringify(parents),
      closed,
      isAnchor,
      doubted,
    ]);
  }
}

function addReviews(table: TableWriter, run: string, world: World, scored: boolean): void {
  const { evidence, conduct } = world;
  const weighing = scored ? world.assess().weighing : undefined;
  const given = (cell: number): number | null =>
    Number.isNaN(evidence.scores[cell]!) ? null : round6(evidence.scores[cell]!);
  for (let row = 0; row < evidence.count; row++) {
    if (Number.isNaN(evidence.meanScore[row]!)) continue;
    const pair = evidence.pair[row]!;
    const first = row * DIMENSION_COUNT;
    table.add([
      run,
      evidence.position[row],
      evidence.at[row],
      evidence.pairs.reviewer[pair],
      evidence.pairs.target[pair],
      SOURCES[evidence.source[row]!],
      conduct.seats[evidence.seat[row]!]!.substrate,
      round6(evidence.meanScore[row]!),
      given(first),
      given(first + 1),
      given(first + 2),
      given(first + 3),
      weighing?.weightOf(row),
    ]);
  }
}

function addReputation(table: TableWriter, run: string, world: World): void {
  for (const [index, report] of reputationReports(world.assess(), [...world.state.vacants.values()]).entries()) {
    const means = DIMENSIONS.map((dimension) => report[dimension].mean);
    table.add([run, index, report.rank, report.mean, report.ucb, ...means, report.factual.effective_sample]);
  }
}
