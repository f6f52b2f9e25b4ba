import type { Group } from '../shell/route.ts';

export const gate: Group = {
  heading: 'Gate an agent',
  commands: [],
};
