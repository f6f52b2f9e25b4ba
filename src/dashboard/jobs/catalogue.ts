import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ParamTable, Settings } from '../../engine/params.ts';
import { listSweeps, readSweep, sweepFolder } from '../../lab/sweep/store.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { SCENARIOS } from '../../scenarios/built-in.ts';
import { originOf, paramGroups, planRun } from '../../scenarios/plan.ts';
import type { Scenario } from '../../scenarios/scenario.ts';
import { jsonLinesFiles, peekHeader } from '../../store/find-logs.ts';
import { getIdentity, listIdentities } from '../../store/home.ts';
import type { JobContext, Place, Query } from '../protocol.ts';

export interface ScenarioCard {
  name: string;
  summary: string;
  seed: number;
  params: ParamTable;
  scoring: ParamTable;
  /** Each with the log that it makes at the default seed, and the metric that its attacker wants high. */
  attacks: { name: string; set: Settings; log: string; damage: string | null }[];
}

export interface Catalogue {
  directory: string;
  scenarios: ScenarioCard[];
  /** Newest first, as their unverified headers describe them. */
  logs: { name: string; scenario: string | null }[];
  logbooks: string[];
  /** Newest first. */
  sweeps: string[];
}

export function catalogue(_: Query, { directory, home }: JobContext): Catalogue {
  const logs = newestFirst(jsonLinesFiles(directory), (path) => path);
  return {
    directory,
    scenarios: SCENARIOS.map(cardOf),
    logs: logs.map((path) => ({ name: basename(path), scenario: scenarioOf(path) })),
    logbooks: unlessUnreadable(() => listIdentities(home).map(({ name }) => name)) ?? [],
    sweeps: newestFirst(listSweeps(directory), (id) => join(sweepFolder(directory, id), 'sweep.json')),
  };
}

/** What each sweep varied, by id. An id alone tells a reader nothing. */
export function sweepAxes(_: Query, { directory }: JobContext): Record<string, string[] | undefined> {
  return Object.fromEntries(
    listSweeps(directory).map((id) => [id, unlessUnreadable(() => readSweep(directory, id).varied)]),
  );
}

/** One bad file must not hide the rest. The page that opens it says what is wrong. */
function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof VacantError) return undefined;
    throw error;
  }
}

function scenarioOf(path: string): string | null {
  return unlessUnreadable(() => peekHeader(path))?.scenario ?? null;
}

function newestFirst<Item>(items: Item[], pathOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, at: statSync(pathOf(item), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at)
    .map(({ item }) => item);
}

function cardOf(scenario: Scenario): ScenarioCard {
  const { name, summary, seed, params, attacks = {} } = scenario;
  return {
    name,
    summary,
    seed,
    params,
    scoring: paramGroups(scenario).scoring,
    attacks: Object.entries(attacks).map(([name, set]) => {
      const plan = planRun(scenario, { set });
      return { name, set, log: `${originOf(plan)}.jsonl`, damage: scenario.threat?.(plan.params).damage ?? null };
    }),
  };
}

/** A request can name only what the catalogue lists. */
export function logPath(name: string, { directory, home }: Place): string {
  if (name.startsWith('@')) return getIdentity(home, name.slice(1)).files.log;
  const path = jsonLinesFiles(directory).find((file) => basename(file) === name);
  if (path !== undefined) return path;
  throw new VacantError('not_found', `There is no log ${JSON.stringify(name)} in ${directory}.`);
}
