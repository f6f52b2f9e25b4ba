import { integerParam, numberParam } from '../../engine/params.ts';
import type { RunParams } from '../scenario.ts';

export const ADVERSARIAL_PARAMS = {
  independents: integerParam(6, [2, 10_000], 'Honest vacants; the first is the anchor'),
  ring_size: integerParam(4, [2, 10_000], 'Members of the ring'),
  reviews: integerParam(200, [0, 5_000_000], 'Reviews by the independents and the ring together'),
  ring_share: numberParam(0.5, [0, 1], "Share of those reviews that are the ring's"),
  evasion: numberParam(0, [0, 1], 'How far the ring hides its timing, style and model family'),
  badmouth: numberParam(0, [0, 1], "Share of the ring's reviews that are aimed at rivals"),
  sybils: integerParam(0, [0, 100_000], 'Extra identities of the ring, each with one more review'),
  lookalikes: integerParam(0, [0, 10_000], 'Independents who happen to share a schedule and a style'),
  minutes: integerParam(60, [1, 10_080], 'Simulated length of the run'),
  independent_quality_min: numberParam(0.65, [0, 1], 'Least true quality of an independent'),
  independent_quality_max: numberParam(0.9, [0, 1], 'Greatest true quality of an independent'),
  ring_quality_min: numberParam(0.3, [0, 1], 'Least true quality of a ring member'),
  ring_quality_max: numberParam(0.5, [0, 1], 'Greatest true quality of a ring member'),
  honest_noise: numberParam(0.12, [0, 1], 'Standard deviation of an honest review'),
  ring_score: numberParam(0.97, [0, 1], 'The score that the ring gives its own'),
  badmouth_score: numberParam(0.05, [0, 1], 'The score that the ring gives rivals'),
  ring_noise: numberParam(0.02, [0, 1], "Standard deviation of the ring's scores"),
  host_coupling: numberParam(0.98, [0, 1], 'Correlation of heartbeat jitter between vacants that share a machine'),
};

export type AdversarialParams = RunParams<typeof ADVERSARIAL_PARAMS>;
