import type { Group } from '../shell/route.ts';

export const simulation: Group = {
  heading: 'Simulate',
  commands: [
    ['demo', 'Play a seeded scenario on a signed log', () => import('../commands/demo.ts')],
    ['params', 'List the parameters that --set can change', () => import('../commands/params.ts')],
  ],
};
