/** What the page and the server share. An answer is JSON Lines: any `progress`, then one `result` or `error`. */
import type { Settings } from '../engine/params.ts';
import { VacantError } from '../log/vacant-error.ts';

/** Where the logs are. */
export interface Place {
  /** The folder of simulated runs. */
  directory: string;
  home: string;
  registry?: string;
}

/** `private` and `work` need the token. `work` writes, so it is asked to stop and never killed. */
export const JOB_ACCESS = {
  catalogue: 'open',
  snapshot: 'open',
  explanation: 'open',
  series: 'open',
  timings: 'open',
  sweep: 'open',
  sweepAxes: 'open',
  signers: 'open',
  gateRuns: 'private',
  gateRun: 'private',
  play: 'work',
  measure: 'work',
} as const;

export type JobName = keyof typeof JOB_ACCESS;
export type Query = Readonly<Record<string, string | undefined>>;

export interface Failure {
  code: string;
  message: string;
}

export interface EventRow {
  position: number;
  at: number;
  by: string;
  type: string;
  detail: string;
}

export interface Progress {
  /** From 0 to 1, where the total is known. */
  share?: number;
  position?: number;
  events?: EventRow[];
}

export interface JobContext extends Place {
  signal: AbortSignal;
  /** Sends progress now and then, and calls `read` only when it does. */
  report(read: () => Progress): void;
}

/** Stands for the home's live logbooks where a log is named. `@name` stands for one of them. */
export const LIVE = 'live';

export function failureOf(error: unknown): Failure {
  return { code: error instanceof VacantError ? error.code : 'failed', message: (error as Error).message };
}

/** A query holds a parameter as `set.NAME`. */
export function settingsIn(query: Query): Record<string, string> {
  const given = Object.entries(query).filter(([key, value]) => key.startsWith('set.') && value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [key.slice('set.'.length), value!]));
}

export function settingsQuery(settings: Settings): Query {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [`set.${name}`, String(value)]));
}
