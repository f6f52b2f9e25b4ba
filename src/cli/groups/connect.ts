import type { Group } from '../shell/route.ts';

export const connect: Group = {
  heading: 'Connect an agent',
  commands: [
    ['delegate', 'Get a checked answer from a vacant, then launch a command', () => import('../commands/delegate.ts')],
    ['gain', 'Measure gate-and-retry against one shot on your tasks', () => import('../commands/gain.ts')],
    ['install', "Add Vacant's hooks and MCP server to an agent's settings", () => import('../commands/install.ts')],
    ['uninstall', 'Take them out again', () => import('../commands/uninstall.ts')],
    ['proxy', 'Relay and record the model calls of installed agents', () => import('../commands/proxy.ts')],
    ['hook', 'Record a turn; installed hooks call this', () => import('../commands/hook.ts')],
  ],
};
