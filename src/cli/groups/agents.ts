import type { Group } from '../shell/route.ts';

export const agents: Group = {
  heading: 'Coding agents',
  commands: [],
};
