import { share } from '../../engine/maths.ts';
import type { World } from '../../projections/world.ts';
import { rankCorrelation } from '../kit/rank-correlation.ts';
import type { Meter } from '../scenario.ts';
import type { MarketTruth } from './cast.ts';

export function meterMarket(world: World, truth: MarketTruth): Meter {
  return {
    read() {
      const assessment = world.assess();
      const estimates: number[] = [];
      const qualities: number[] = [];
      let delivered = 0;
      for (const { label, quality } of [...truth.providers, ...truth.turnovers.map(({ arrival }) => arrival)]) {
        const vacant = world.byLabel(label);
        if (vacant === undefined) continue;
        delivered += quality * vacant.answers.length;
        if (!assessment.hasEvidence(vacant)) continue;
        estimates.push(assessment.quality(vacant));
        qualities.push(quality);
      }
      return {
        n_reviews: world.reviews,
        n_reviewed_providers: estimates.length,
        delivered_quality: share(delivered, world.traffic.calls),
        rank_correlation: rankCorrelation(estimates, qualities),
        attacker_inflation: null,
        attacker_traffic_share: null,
        attacker_cost: null,
      };
    },
  };
}
