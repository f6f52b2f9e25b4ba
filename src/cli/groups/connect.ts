import type { Group } from '../shell/route.ts';

export const connect: Group = {
  heading: 'Connect an agent',
  commands: [
    ['delegate', 'Get a checked answer from a vacant, then launch a command', () => import('../commands/delegate.ts')],
    ['gain', 'Measure gate-and-retry against one shot on your tasks', () => import('../commands/gain.ts')],
  ],
};
