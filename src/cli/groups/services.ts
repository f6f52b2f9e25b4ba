import type { Group } from '../shell/route.ts';

export const services: Group = {
  heading: 'Share and measure',
  commands: [
    ['registry serve', 'Share an index of signed halos and reviews', () => import('../commands/registry-serve.ts')],
  ],
};
