import type { Group } from '../shell/route.ts';

export const lab: Group = {
  heading: 'Experiment',
  commands: [],
};
