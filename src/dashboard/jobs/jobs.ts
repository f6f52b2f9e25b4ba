import { readSweep } from '../../lab/sweep/store.ts';
import type { JobContext, JobName, Query } from '../protocol.ts';
import { catalogue, sweepAxes } from './catalogue.ts';
import { gateRun, gateRuns, signers } from './gate-runs.ts';
import { measure, series, timings } from './metrics.ts';
import { play } from './play.ts';
import { explanation, snapshot } from './snapshot.ts';

export const JOBS = {
  catalogue,
  snapshot,
  explanation,
  series,
  timings,
  sweep: ({ id = '' }: Query, { directory }: JobContext) => readSweep(directory, id),
  sweepAxes,
  signers,
  gateRuns,
  gateRun,
  play,
  measure,
} satisfies Record<JobName, (query: Query, context: JobContext) => unknown>;

export type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
