import type { Settings } from '../../engine/params.ts';
import type { Estimates } from '../sweep/result.ts';
import type { Estimate } from '../sweep/statistics.ts';

export interface ComparedCell {
  mechanism: string;
  attack: string;
  metric: string;
  /** That metric's estimate. */
  value: Estimate;
  /** `value` less the first mechanism's under the same attack, paired by seed. */
  difference: Estimate | null;
  metrics: Estimates;
}

/** What `vacant compare` prints. */
export interface CompareResult {
  scenario: string;
  seeds: number;
  first_seed: number;
  set: Settings;
  /** The id of the sweep that holds its runs. */
  sweep: string;
  mechanisms: string[];
  /** With `is_damage`, a lower value of the metric is better. */
  attacks: { name: string; params: Settings; metric: string; is_damage: boolean }[];
  /** By attack, then by mechanism. */
  cells: ComparedCell[];
}
