import type { Mechanism } from './mechanism.ts';

/**
 * Jøsang and Ismail, "The Beta Reputation System" (2002), without its optional discounting of raters. The common
 * posteriors are already its Beta densities and its forgetting, so all that is left to say is that each review is one.
 */
export const beta: Mechanism = {
  name: 'beta',
  summary: 'baseline: Beta posteriors that forget, with every review at weight 1',
  weigh: () => ({ weightOf: () => 1 }),
};
