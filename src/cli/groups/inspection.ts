import type { Group } from '../shell/route.ts';

export const inspection: Group = {
  heading: 'Inspect',
  commands: [],
};
