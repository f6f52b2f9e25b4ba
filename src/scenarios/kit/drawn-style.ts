import type { StyleVector } from '../../engine/events.ts';
import { round3 } from '../../engine/maths.ts';
import type { Random } from '../../engine/simulator/random.ts';
import { STYLE_FEATURES } from '../../projections/style/features.ts';

// Large casts skip the text and draw style vectors directly. All sizes are in units of a feature's resolution.

const UNITS = STYLE_FEATURES.map(({ resolution }) => resolution);
const CENTRE = 8;
/** Widths of uniform draws. Two unrelated styles end up about twice as far apart as `same_stylo` can see. */
const BETWEEN_VACANTS = 6;
const BETWEEN_RESPONSES = 5;

/** The style that a vacant's responses scatter around. */
export type StyleCentre = readonly number[];

export function drawStyleCentre(random: Random): StyleCentre {
  return UNITS.map(() => CENTRE + BETWEEN_VACANTS * (random.next() - 0.5));
}

export function blendStyles(from: StyleCentre, to: StyleCentre, share: number): StyleCentre {
  return from.map((value, feature) => value + share * (to[feature]! - value));
}

export function drawStyle(centre: StyleCentre, random: Random): StyleVector {
  return UNITS.map((unit, feature) => round3(unit * (centre[feature]! + BETWEEN_RESPONSES * (random.next() - 0.5))));
}
