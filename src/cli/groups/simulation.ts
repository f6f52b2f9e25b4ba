import type { Group } from '../shell/route.ts';

export const simulation: Group = {
  heading: 'Simulate',
  commands: [],
};
