import type { Group } from '../shell/route.ts';

export const agents: Group = {
  heading: 'Coding agents',
  commands: [
    ['on', 'Work with your coding agent under the gate', () => import('../commands/on.ts')],
    ['doctor', "Check the fence, the upstream and each agent's channel", () => import('../commands/doctor.ts')],
  ],
};
