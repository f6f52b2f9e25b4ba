import { round6 } from '../../engine/maths.ts';
import { integerParam, paramValue, type Settings } from '../../engine/params.ts';
import type { Halo, Vacant } from '../../engine/state.ts';
import { replayLog } from '../../lab/replay-log.ts';
import { families, standings } from '../../net/actions/reports.ts';
import { readWorld } from '../../net/actions/site.ts';
import type { LineageNode } from '../../projections/lineage.ts';
import { mean } from '../../projections/mechanisms/mean.ts';
import { Assessment } from '../../projections/reputation/assessment.ts';
import { type DriftTrack, driftTracks, type Explanation, explain } from '../../projections/reputation/explain.ts';
import type { ReputationReport } from '../../projections/reputation/report.ts';
import type { World } from '../../projections/world.ts';
import { liveScoring } from '../../scenarios/replay.ts';
import type { Metrics } from '../../scenarios/scenario.ts';
import { type EventRow, type JobContext, LIVE, type Query, settingsIn } from '../protocol.ts';
import { logPath } from './catalogue.ts';
import { EventTail } from './event-tail.ts';
import { cachedForLog } from './log-cache.ts';
import { type SignalTrace, signalTrace } from './signal-trace.ts';

export interface VacantRow extends Omit<ReputationReport, 'substrates'> {
  key: string;
  vacant_id: string;
  state: LineageNode['state'];
  halo: Halo | null;
  is_anchor: boolean;
  answers: number;
  /** The score under the mechanism `mean`; `null` without evidence. */
  raw: number | null;
}

export interface Relative extends LineageNode {
  key: string;
  drift: DriftTrack[];
}

/** A world at one place in its log. The lists hold at most MOST_ROWS. */
export interface Snapshot {
  /** `null` for the live logbooks. */
  run: { path: string; name: string | null; seed: number | null; metrics: Metrics; imported: boolean } | null;
  params: Settings;
  warning?: string;
  position: number;
  totals: { events: number; vacants: number; reviews: number; relatives: number };
  /** Best first. */
  vacants: VacantRow[];
  /** Those with a parent, a child, drift or custody to show. */
  relatives: Relative[];
  trace: SignalTrace;
  events: EventRow[];
}

const MOST_ROWS = 2000;
const MOST_REVIEWS = 200;
const UNTIL = integerParam(0, [0, Number.MAX_SAFE_INTEGER], 'The last event to read');

function readingOf(query: Query): { set: Settings; until: number | undefined } {
  const until = query.until === undefined ? undefined : (paramValue('until', UNTIL, query.until) as number);
  return { set: settingsIn(query), until };
}

export async function snapshot(query: Query, context: JobContext): Promise<Snapshot> {
  const reading = readingOf(query);
  const tail = new EventTail();
  if (query.log === LIVE) {
    const scoring = liveScoring(reading);
    const world = await readWorld(context, { ...scoring, onEntry: (entry) => tail.addUnlessHeartbeat(entry) });
    const reputation = [...standings(world)].map(([key, report]): Ranked => [key, report, report]);
    return {
      run: null,
      params: scoring.params,
      ...describe(world, reputation, [...families(world)], tail, tail.count),
    };
  }
  const path = logPath(query.log ?? '', context);
  return cachedForLog(context.home, path, ['snapshot', reading], async () => {
    const { replay, report, result, warning } = await replayLog(path, {
      ...reading,
      onPosition(_, position, entry) {
        tail.add(entry);
        if (position % 4096 === 0) context.report(() => ({ position }));
      },
    });
    const { name, seed, params, metrics, vacants, reputation, log } = result();
    const ranked = Object.entries(reputation).map(([key, report]): Ranked => [key, report, vacants[key]!]);
    const run = { path, name, seed, metrics, imported: log.imported === true };
    return { run, params, warning, ...describe(replay.world, ranked, Object.entries(vacants), tail, report.events) };
  });
}

type Ranked = [key: string, report: ReputationReport, node: Pick<LineageNode, 'vacant_id' | 'state'>];

function describe(
  world: World,
  ranked: Ranked[],
  nodes: [string, LineageNode][],
  tail: EventTail,
  events: number,
): Omit<Snapshot, 'run' | 'params'> {
  const vacantOf = (id: string): Vacant => world.state.vacants.get(id)!;
  const plain = new Assessment(world.assess().basis, mean);
  function rowOf([key, { substrates: _, ...report }, { vacant_id, state }]: Ranked): VacantRow {
    const vacant = vacantOf(vacant_id);
    const raw = plain.hasEvidence(vacant) ? round6(plain.mean(vacant)) : null;
    const { isAnchor } = world.conduct.of(vacant);
    return {
      ...report,
      key,
      vacant_id,
      state,
      halo: vacant.halo,
      is_anchor: isAnchor,
      answers: vacant.answers.length,
      raw,
    };
  }
  const parents = new Set(nodes.flatMap(([, node]) => node.parents));
  const relatives = nodes.flatMap(([key, node]): Relative[] => {
    const drift = driftTracks(world, vacantOf(node.vacant_id));
    const isShown = parents.has(key) || node.parents.length > 0 || node.custody !== null || drift.length > 0;
    return isShown ? [{ ...node, key, drift }] : [];
  });
  return {
    position: tail.count,
    totals: { events, vacants: ranked.length, reviews: world.reviews, relatives: relatives.length },
    vacants: ranked
      .sort((a, b) => a[1].rank - b[1].rank)
      .slice(0, MOST_ROWS)
      .map(rowOf),
    relatives: relatives.slice(0, MOST_ROWS),
    trace: signalTrace(world),
    events: tail.rows((id) => world.state.vacants.get(id)?.label ?? id),
  };
}

/** What `vacant explain` gives, with only the heaviest of its `total` reviews. */
export async function explanation(query: Query, context: JobContext): Promise<Explanation & { total: number }> {
  const reading = readingOf(query);
  function explainIn(world: World): Explanation & { total: number } {
    const { reviews, ...rest } = explain(world, world.named(query.vacant ?? ''));
    return {
      ...rest,
      total: reviews.length,
      reviews: reviews.sort((a, b) => b.weight - a.weight).slice(0, MOST_REVIEWS),
    };
  }
  if (query.log === LIVE) return explainIn(await readWorld(context, liveScoring(reading)));
  const path = logPath(query.log ?? '', context);
  return cachedForLog(context.home, path, ['explanation', reading, query.vacant], async () =>
    explainIn((await replayLog(path, reading)).replay.world),
  );
}
