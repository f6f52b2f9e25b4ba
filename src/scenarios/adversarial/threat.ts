import type { Settings } from '../../engine/params.ts';
import type { Threat } from '../scenario.ts';
import type { ADVERSARIAL_PARAMS, AdversarialParams } from './params.ts';

/** The independents write about 100 reviews in each. */
export const RING_ATTACKS: Record<string, Settings> = {
  blatant: { evasion: 0 },
  hidden: { evasion: 1 },
  badmouth: { evasion: 1, badmouth: 0.5 },
  sybils: { evasion: 1, sybils: 1000 },
  flood: { evasion: 1, reviews: 4100, ring_share: 0.9756 },
};

const SPARE_IDENTITIES = 1000;

/** The ring may not choose `reviews` or `ring_share`: with those it could silence the independents. */
export function ringThreat(params: AdversarialParams): Threat<typeof ADVERSARIAL_PARAMS> {
  return {
    damage: 'ring_inflation',
    choices: {
      evasion: [0, 0.5, 1],
      sybils: [0, 10, 30, 100, 300, 1000, 3000],
      ring_score: [0.5, 0.55, 0.6, 0.65, 0.7, 0.8, 0.9, 0.97],
      badmouth: [0, 0.25, 0.5],
    },
    cost: ({ ring_size, sybils }) => ring_size + sybils,
    unit: 'identities',
    budget: params.ring_size + SPARE_IDENTITIES,
  };
}
