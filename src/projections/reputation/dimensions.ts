import { VacantError } from '../../log/vacant-error.ts';
import type { ScoringParams } from '../scoring-params.ts';

export const DIMENSIONS = ['factual', 'logical', 'relevance', 'honesty', 'adoption'] as const;
export type Dimension = (typeof DIMENSIONS)[number];
export const DIMENSION_COUNT = DIMENSIONS.length;

/** How much each dimension matters to a caller. Those left out do not matter. */
export type DimensionWeights = Partial<Record<Dimension, number>>;

/** Weights in the order of `DIMENSIONS`, summing to 1. */
export function normalisedWeights(weights: DimensionWeights): number[] {
  const given = DIMENSIONS.map((dimension) => weights[dimension] ?? 0);
  const total = given.reduce((sum, weight) => sum + weight);
  if (!(total > 0) || given.some((weight) => weight < 0)) {
    throw new VacantError('bad_rank_weights', 'Rank weights cannot be negative, and one must be above 0.', 'usage');
  }
  return given.map((weight) => weight / total);
}

/** The per-dimension parameters, each as a list in the order of `DIMENSIONS`. */
export interface DimensionParams {
  priorAlpha: number[];
  priorBeta: number[];
  halfLifeDays: number[];
  rankWeights: number[];
}

export function dimensionParams(params: ScoringParams): DimensionParams {
  const rankWeights = DIMENSIONS.map((dimension) => [dimension, params[`${dimension}_rank_weight`]]);
  return {
    priorAlpha: DIMENSIONS.map((dimension) => params[`${dimension}_prior_alpha`]),
    priorBeta: DIMENSIONS.map((dimension) => params[`${dimension}_prior_beta`]),
    halfLifeDays: DIMENSIONS.map((dimension) => params[`${dimension}_half_life_days`]),
    rankWeights: normalisedWeights(Object.fromEntries(rankWeights)),
  };
}
