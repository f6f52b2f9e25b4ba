import type { Settings } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Mechanism } from '../../projections/mechanisms/mechanism.ts';
import { findScenario } from '../../scenarios/built-in.ts';
import { planRun } from '../../scenarios/plan.ts';
import { measure } from '../../scenarios/run.ts';
import type { Scenario } from '../../scenarios/scenario.ts';
import { describeCell } from './grid.ts';
import { type Measures, measuresOf } from './sample.ts';

/** Some seeds of one cell. It is plain data, since it crosses to threads and to other machines. */
export interface Batch {
  scenario: string;
  set: Settings;
  seeds: number[];
  /** Digests of the user's files that these runs use. */
  sources: string[];
}

export interface BatchResult {
  /** For the first seeds of the batch; the rest are handed back. */
  runs: Measures[];
  elapsed_ms: number;
  /** Why the next run failed. */
  error?: Pick<VacantError, 'code' | 'message' | 'kind'>;
}

/** Somewhere to run batches. */
export interface Runner {
  /** How many batches it should hold at once. */
  capacity: number;
  run(batch: Batch): Promise<BatchResult>;
  /** Batches that it still holds are dropped. */
  close(): Promise<void>;
}

/** A batch that proves slower than expected stops here, so that its runs are saved and the rest are shared out. */
const HAND_BACK_MS = 500;

export function runBatch(
  batch: Batch,
  { scenarios, mechanisms }: { scenarios: readonly Scenario[]; mechanisms: readonly Mechanism[] },
): BatchResult {
  const started = performance.now();
  const runs: Measures[] = [];
  try {
    const plan = planRun(findScenario(batch.scenario, scenarios), { set: batch.set, mechanisms });
    for (const seed of batch.seeds) {
      runs.push(measuresOf(measure({ ...plan, seed })));
      if (performance.now() - started > HAND_BACK_MS) break;
    }
    return { runs, elapsed_ms: performance.now() - started };
  } catch (cause) {
    const { code, kind, message } = cause instanceof VacantError ? cause : new VacantError('run_failed', String(cause));
    const place = `${batch.scenario} failed at seed ${batch.seeds[runs.length]} with ${describeCell(batch.set)}`;
    return { runs, elapsed_ms: performance.now() - started, error: { code, kind, message: `${place}: ${message}` } };
  }
}
