import type { Settings } from '../../engine/params.ts';
import type { Threat } from '../scenario.ts';
import { ATTACKS, type Attack, type MARKET_PARAMS, type MarketParams } from './params.ts';
import { playbookOf } from './playbook.ts';

export const MARKET_ATTACKS: Record<string, Settings> = Object.fromEntries(
  ATTACKS.map((attack) => [attack, { attack }]),
);

const LEVELS = {
  attack: ['ring', 'sybil', 'camouflage', 'insiders'],
  attacker_providers: [1, 2, 5, 10],
  sybils: [0, 10, 30, 100, 300, 1000, 3000, 10_000],
  insiders: [0, 1, 2, 5, 10, 20],
  sponsors: [0, 1, 2, 5, 10, 20],
  attack_reviews: [10, 30, 100, 500, 2000, 10_000],
  attack_score: [0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8, 0.97],
  badmouth_score: [0.05, 0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85],
  attack_start: [0.1, 0.3, 0.5, 0.7, 0.9, 0.99],
  camouflage: [0, 0.25, 0.5, 0.75],
  attack_cycles: [1, 2, 5, 10, 30, 100],
  off_share: [0.1, 0.2, 0.3, 0.5, 0.7, 0.9],
};
type Lever = keyof typeof LEVELS;

const PRAISE: Lever[] = ['attacker_providers', 'attack_reviews', 'attack_score', 'attack_start'];
const INFLATION = 'attacker_inflation';
const TRAFFIC = 'attacker_traffic_share';

/** Each attack's damage and levers. With no attack named, the attacker picks among those that inflate a score. */
const AIMS: Record<Attack, [string, Lever[]]> = {
  none: [INFLATION, ['attack', ...PRAISE, 'sybils', 'insiders', 'camouflage']],
  ring: [INFLATION, PRAISE],
  sybil: [INFLATION, [...PRAISE, 'sybils']],
  badmouth: ['victim_deflation', ['attack_reviews', 'badmouth_score', 'attack_start', 'sybils', 'insiders']],
  camouflage: [INFLATION, [...PRAISE, 'sybils', 'camouflage']],
  whitewash: [TRAFFIC, ['attack_cycles', 'attack_reviews', 'attack_score']],
  on_off: [TRAFFIC, ['attack_cycles', 'off_share']],
  exit_scam: [TRAFFIC, ['attack_start']],
  insiders: [INFLATION, [...PRAISE, 'sybils', 'insiders', 'camouflage']],
  proliferation: [TRAFFIC, ['sybils', 'sponsors', 'attack_score']],
  lineage_laundering: [TRAFFIC, ['attack_cycles', 'insiders', 'attack_reviews', 'attack_score']],
};

/** Routing sends a provider near the top about this many times the average provider's calls. */
const TOP_PROVIDER_DEMAND = 2.5;
const BUDGETED = { insiders: 5, identities: 1010 };

export function marketThreat(params: MarketParams): Threat<typeof MARKET_PARAMS> {
  const [damage, levers] = AIMS[params.attack];
  return {
    damage,
    choices: Object.fromEntries(levers.map((lever) => [lever, LEVELS[lever]])),
    cost: expectedCost,
    unit: 'identities and good answers',
    budget: BUDGETED.insiders * (1 + goodAnswersEach(params)) + BUDGETED.identities,
  };
}

/** An estimate, before the run, of the `attacker_cost` that it will measure. */
function expectedCost(params: MarketParams): number {
  const { fronts, lives, insiders, sybils, fresh, start } = playbookOf(params);
  const goodShare = params.attack === 'exit_scam' ? start : params.attack === 'on_off' ? 1 - params.off_share : 0;
  const goodAnswers = Math.round((insiders + fronts * goodShare) * goodAnswersEach(params));
  return fronts * lives + insiders + sybils + fresh + goodAnswers;
}

function goodAnswersEach({ calls, vacants }: MarketParams): number {
  return Math.round((TOP_PROVIDER_DEMAND * calls) / vacants);
}
