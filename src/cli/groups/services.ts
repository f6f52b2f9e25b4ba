import type { Group } from '../shell/route.ts';

export const services: Group = {
  heading: 'Share and measure',
  commands: [
    ['registry serve', 'Share an index of signed halos and reviews', () => import('../commands/registry-serve.ts')],
    ['metrics', "Print a log's five metrics, and measure the three timed ones", () => import('../commands/metrics.ts')],
  ],
};
