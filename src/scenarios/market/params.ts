import { choiceParam, integerParam, numberParam } from '../../engine/params.ts';
import type { RunParams } from '../scenario.ts';

export const ATTACKS = [
  'none',
  'ring',
  'sybil',
  'badmouth',
  'camouflage',
  'whitewash',
  'on_off',
  'exit_scam',
  'insiders',
  'proliferation',
  'lineage_laundering',
] as const;
export type Attack = (typeof ATTACKS)[number];

export const MARKET_PARAMS = {
  vacants: integerParam(1000, [10, 200_000], 'Founding vacants, anchors included'),
  calls: integerParam(100_000, [0, 10_000_000], 'Calls in the run, warm-up included; each is reviewed'),
  attack: choiceParam('none', ATTACKS, 'What the attacker does'),
  days: numberParam(30, [0.01, 3650], 'Simulated length of the run'),
  anchors: integerParam(5, [1, 1000], 'Trusted clients, who offer nothing themselves'),
  anchor_share: numberParam(0.1, [0, 1], 'Share of routed calls that the anchors make'),
  warm_up_share: numberParam(0.5, [0, 1], 'Most of the calls that the anchors may spend on establishing the founders'),
  probe_share: numberParam(0.5, [0, 1], "Most of the anchors' routed calls that may go to probing providers in doubt"),
  probe_batch: integerParam(3, [1, 100], 'Probes that one disagreement with the anchors draws'),
  probe_allowance: integerParam(12, [1, 1000], 'Most probes of one provider within anchor_memory_days'),
  probe_threshold: numberParam(4, [0, 1000], 'Summed disagreement that draws probes, in units of review_noise'),
  capabilities: integerParam(10, [1, 1000], 'Kinds of work; each provider offers one'),
  shortlist: integerParam(3, [1, 1000], 'Providers that a caller compares before it calls the best'),
  acceptable_ucb: numberParam(0.65, [0, 2], 'While nobody on its shortlist ranks this high, a caller looks further'),
  longlist: integerParam(12, [1, 1000], 'Most providers that it then compares'),
  quality_min: numberParam(0.2, [0, 1], 'Least true quality of a provider'),
  quality_max: numberParam(0.95, [0, 1], 'Greatest true quality of a provider'),
  honest_noise: numberParam(0.12, [0, 1], 'Standard deviation of an honest review'),
  honest_bias: numberParam(0.04, [0, 1], "Standard deviation of a provider's lasting bias as a reviewer"),
  adoption_rate: numberParam(0.1, [0, 1], 'Share of calls whose caller reports whether it used the answer'),
  style_rate: numberParam(0.1, [0, 1], "Share of calls whose caller logs the answer's style"),
  churn: numberParam(0.1, [0, 0.5], 'Share of the founders that leave, and are replaced, during the run'),
  sink_share: numberParam(0.5, [0, 1], 'Share of leavers that sink; the rest hibernate'),
  spawn_share: numberParam(0.5, [0, 1], 'Share of arrivals that a founder spawns; the rest are strangers'),
  closed_share: numberParam(0.3, [0, 1], 'Share of spawned children that start closed, and later try to graduate'),

  attacker_providers: integerParam(5, [1, 1000], 'Poor providers that the attacker runs; in badmouth, its victims'),
  attacker_quality: numberParam(0.3, [0, 1], "True quality of the attacker's poor work"),
  insider_quality: numberParam(0.9, [0, 1], 'True quality of the good work with which the attacker earns trust'),
  sybils: integerParam(1000, [0, 100_000], 'Free identities in sybil, camouflage, insiders, badmouth, proliferation'),
  insiders: integerParam(5, [0, 1000], 'Good providers that lie in insiders, badmouth and lineage_laundering'),
  sponsors: integerParam(0, [0, 1000], 'Good providers that call the fresh identities of proliferation'),
  attack_reviews: integerParam(2000, [0, 1_000_000], 'False reviews by its providers, and as many by its sybils'),
  attack_score: numberParam(0.97, [0, 1], 'The score that the attacker gives its poor providers'),
  badmouth_score: numberParam(0.05, [0, 1], 'The score that the attacker gives its victims'),
  attack_start: numberParam(0.5, [0, 0.999], 'How far through the run the lies, or the exit scam, begin'),
  camouflage: numberParam(0.5, [0, 0.95], "Share of the attacker's reviews that are true, in camouflage and insiders"),
  attack_cycles: integerParam(
    10,
    [1, 1000],
    'Lives in whitewash and lineage_laundering; good-then-poor turns in on_off',
  ),
  off_share: numberParam(0.3, [0, 1], 'Share of each on_off turn spent on poor work'),
  two_faced: integerParam(0, [0, 1], 'With 1, the attacker knows the anchors and always does good work for them'),
};

export type MarketParams = RunParams<typeof MARKET_PARAMS>;
