import type { Group } from '../shell/route.ts';

export const network: Group = {
  heading: 'Network',
  commands: [],
};
