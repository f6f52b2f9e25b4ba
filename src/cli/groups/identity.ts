import type { Group } from '../shell/route.ts';

export const identity: Group = {
  heading: 'Identities',
  commands: [],
};
