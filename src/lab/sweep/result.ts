import type { Settings } from '../../engine/params.ts';
import type { Measures } from './sample.ts';
import type { Estimate } from './statistics.ts';

export const SWEEP_FORMAT = 1;

export type Estimates = Record<string, Estimate>;

export interface Cell {
  /** The varied parameters alone. */
  params: Settings;
  metrics: Estimates;
  /** This cell less the one at index `from`, paired by seed. A baseline itself has `null`. */
  difference: { from: number; metrics: Estimates } | null;
}

export interface Constraint {
  metric: string;
  relation: '>=' | '<=' | '>' | '<';
  bound: number;
}

export interface Goal {
  metric: string;
  direction: 'maximize' | 'minimize';
  subject_to: Constraint[];
}

/** Picking the best of many cells flatters it, so these figures, from other seeds, are the ones to quote. */
export interface Confirmation {
  seeds: number;
  first_seed: number;
  metrics: Estimates;
  constraints_hold: boolean;
  /** `difference` is the best cell's objective less the runner-up's. */
  runner_up: { cell: number; params: Settings; difference: Estimate } | null;
}

export interface Best {
  /** An index into `cells`. */
  cell: number;
  params: Settings;
  metrics: Estimates;
  /** Other cells that meet the constraints, and that these seeds cannot tell from the best. */
  ties: number[];
  /** On the fresh seeds the constraints hold, and the runner-up is not clearly better. */
  confirmed: boolean;
  confirmation: Confirmation;
}

/** What `vacant sweep` prints, and keeps as `sweep.json`. */
export interface SweepResult {
  format: typeof SWEEP_FORMAT;
  id: string;
  scenario: string;
  /** How many, counting from `first_seed`. */
  seeds: number;
  first_seed: number;
  set: Settings;
  varied: string[];
  /** The user's files that were loaded. */
  sources: { path: string; sha256: string }[];
  cells: Cell[];
  goal: Goal | null;
  /** `null` without a goal, and when no cell meets it. */
  best: Best | null;
}

/** A line of `runs.jsonl`. `params` holds both the set and the varied parameters. */
export interface RunRow {
  sweep: string;
  scenario: string;
  cell: number;
  seed: number;
  params: Settings;
  metrics: Measures;
}
