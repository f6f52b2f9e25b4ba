import type { Settings } from '../../engine/params.ts';
import { memoize } from '../../log/memoize.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Mechanism } from '../../projections/mechanisms/mechanism.ts';
import { findScenario } from '../../scenarios/built-in.ts';
import { type Plan, planRun } from '../../scenarios/plan.ts';
import { measure } from '../../scenarios/run.ts';
import type { Metrics, Scenario } from '../../scenarios/scenario.ts';
import { sharedPlay } from '../../scenarios/shared-play.ts';
import { describeCell } from './grid.ts';
import { type Measures, measuresOf } from './sample.ts';

/** Some seeds of cells that can share their plays. It is plain data, since it crosses to threads and machines. */
export interface Batch {
  scenario: string;
  cells: Settings[];
  seeds: number[];
  /** Digests of the user's files that these runs use. */
  sources: string[];
}

export interface BatchResult {
  /** By seed and then by cell, for the first seeds of the batch; the rest are handed back. */
  runs: Measures[][];
  elapsed_ms: number;
  /** Why the next run failed. */
  error?: Pick<VacantError, 'code' | 'message' | 'kind'>;
}

/** Somewhere to run batches. */
export interface Runner {
  /** How many batches it should hold at once. */
  capacity: number;
  /** How many are worth holding for now, with this many plays yet to be handed out. By default, its capacity. */
  wanted?(playsLeft: number): number;
  run(batch: Batch): Promise<BatchResult>;
  /** Batches that it still holds are dropped. */
  close(): Promise<void>;
}

/** A batch that proves slower than expected stops here, so that its runs are saved and the rest are shared out. */
const HAND_BACK_MS = 500;

/** Planning costs as much as a short play, and batches come cell after cell, so the latest plans are kept. */
const KEPT_PLANS = 4;

interface Prepared {
  plans: Plan[];
  together: ((seed: number) => Metrics[]) | undefined;
}

export function batchPlayer(own: {
  scenarios: readonly Scenario[];
  mechanisms: readonly Mechanism[];
}): (batch: Batch) => BatchResult {
  const prepare = memoize(KEPT_PLANS, (request: string): Prepared => {
    const [name, cells] = JSON.parse(request) as [string, Settings[]];
    const plans = cells.map((set) => planRun(findScenario(name, own.scenarios), { set, mechanisms: own.mechanisms }));
    return { plans, together: plans.length > 1 ? sharedPlay(plans) : undefined };
  });
  return (batch) => runBatch(batch, prepare);
}

function runBatch(batch: Batch, prepare: (request: string) => Prepared): BatchResult {
  const started = performance.now();
  const runs: Measures[][] = [];
  let cell = 0;
  try {
    const { plans, together } = prepare(JSON.stringify([batch.scenario, batch.cells]));
    const apart = (seed: number): Metrics[] =>
      plans.map((plan, place) => {
        cell = place;
        return measure({ ...plan, seed });
      });
    for (const seed of batch.seeds) {
      runs.push((unlessItFails(together, seed) ?? apart(seed)).map((metrics) => measuresOf(metrics)));
      if (performance.now() - started > HAND_BACK_MS) break;
    }
    return { runs, elapsed_ms: performance.now() - started };
  } catch (cause) {
    const { code, kind, message } = cause instanceof VacantError ? cause : new VacantError('run_failed', String(cause));
    const place = `${batch.scenario} failed at seed ${batch.seeds[runs.length]} with ${describeCell(batch.cells[cell]!)}`;
    return { runs, elapsed_ms: performance.now() - started, error: { code, kind, message: `${place}: ${message}` } };
  }
}

/** Separate plays then show which cell is at fault, or give the right numbers for a scenario that is not blind. */
function unlessItFails(play: Prepared['together'], seed: number): Metrics[] | undefined {
  try {
    return play?.(seed);
  } catch {
    return undefined;
  }
}
