import { round6, share } from '../engine/maths.ts';
import type { Vacant } from '../engine/state.ts';
import type { World } from './world.ts';

export interface Distribution {
  n: number;
  mean: number;
  p10: number;
  p50: number;
  p90: number;
  /** Counts in ten equal bins from 0 to 1. */
  histogram: number[];
}

/** The five metrics that a log gives. */
export type LogMetrics = {
  /** Overall means of the vacants that have evidence. */
  reputation_distribution: Distribution | null;
  /** The share of answered calls that went to newcomers. */
  cold_start_uplift: number | null;
  /** Of the reviewing pairs known to share a controller, the share that heartbeat timing alone gives away. */
  same_controller_detection_rate: number | null;
  /** Vacants in each generation. */
  lineage_depth_distribution: Record<string, number>;
  /** The share of closed children that have graduated. */
  graduation_rate: number | null;
};

/** The three that need a clock, and so are not measured by anything that depends on a seed alone. */
export const UNTIMED_METRICS = {
  dispatch_p99_latency: null,
  signature_verify_throughput: null,
  registry_consistency_under_concurrency: null,
} as const;

/** A test on two vacant indexes. */
export type PairTest = (reviewer: number, target: number) => boolean;

/** By default only kinship and declarations make a shared controller known; a scenario also knows the hidden ones. */
export function logMetrics(world: World, sharesController?: PairTest): LogMetrics {
  const vacants = [...world.state.vacants.values()];
  const bornClosed = vacants.filter((vacant) => vacant.path === 'D2');
  const depths: Record<string, number> = {};
  for (const { generation, foreign, profile } of vacants) {
    // Of a key that has only called, such as an unsigned client's throwaway, no birth is known.
    if (!foreign || profile.substrates.length > 0) depths[generation] = (depths[generation] ?? 0) + 1;
  }
  return {
    reputation_distribution: reputationDistribution(world, vacants),
    cold_start_uplift: share(world.traffic.callsToNewcomers, world.traffic.calls),
    same_controller_detection_rate: flagRate(
      world,
      (a, b) => world.signals.declared(a, b) || !!sharesController?.(a, b),
    ),
    lineage_depth_distribution: depths,
    graduation_rate: share(bornClosed.filter((vacant) => !vacant.closed).length, bornClosed.length),
  };
}

/** Among the reviewing pairs that pass the test and whose timing is measured, the share that it flags. */
export function flagRate({ evidence: { pairs }, signals, params }: World, among: PairTest): number | null {
  let measured = 0;
  let flagged = 0;
  for (let pair = 0; pair < pairs.count; pair++) {
    const reviewer = pairs.reviewer[pair]!;
    const target = pairs.target[pair]!;
    const strength = among(reviewer, target) ? signals.timing(reviewer, target) : null;
    if (strength === null) continue;
    measured++;
    if (strength >= params.controller_flag_level) flagged++;
  }
  return share(flagged, measured);
}

const BINS = 10;

function reputationDistribution(world: World, vacants: readonly Vacant[]): Distribution | null {
  const assessment = world.assess();
  const known = vacants.filter((vacant) => assessment.hasEvidence(vacant));
  if (known.length === 0) return null;
  const means = Float64Array.from(known, (vacant) => assessment.mean(vacant)).sort();
  const histogram = new Array<number>(BINS).fill(0);
  for (const mean of means) histogram[Math.min(BINS - 1, Math.floor(mean * BINS))]!++;
  const quantile = (part: number): number => round6(means[Math.ceil(part * means.length) - 1]!);
  const mean = round6(means.reduce((sum, value) => sum + value) / means.length);
  return { n: means.length, mean, p10: quantile(0.1), p50: quantile(0.5), p90: quantile(0.9), histogram };
}
