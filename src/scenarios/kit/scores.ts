import { round6 } from '../../engine/maths.ts';
import type { Vacant } from '../../engine/state.ts';
import { type Dimension, normalisedWeights } from '../../projections/reputation/dimensions.ts';
import type { World } from '../../projections/world.ts';

/** Those of the labels that have been born, in the same order. */
export function born(world: World, labels: readonly string[]): Vacant[] {
  return labels.flatMap((label) => world.byLabel(label) ?? []);
}

/** Labels, best first by UCB. */
export function ranking(world: World, labels: readonly string[]): string[] {
  return world
    .assess()
    .ranked(born(world, labels))
    .map(({ label }) => label);
}

/** One posterior mean, or `null` if there is no evidence on the vacant (on that substrate). */
export function meanOn(world: World, label: string, dimension: Dimension, substrate?: string): number | null {
  const vacant = world.byLabel(label);
  const assessment = world.assess();
  if (vacant === undefined || !assessment.hasEvidence(vacant, substrate)) return null;
  return round6(assessment.mean(vacant, { substrate, weights: normalisedWeights({ [dimension]: 1 }) }));
}

/** `name_1`, `name_2`…, padded so that they sort in order. */
export function numberedLabels(name: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${name}_${`${index + 1}`.padStart(`${count}`.length, '0')}`);
}
