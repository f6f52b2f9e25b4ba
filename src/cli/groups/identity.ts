import type { Entry, Group } from '../shell/route.ts';

function lifecycle(name: keyof typeof import('../commands/lifecycle.ts'), summary: string): Entry {
  return [name, summary, async () => ({ default: (await import('../commands/lifecycle.ts'))[name] })];
}

export const identity: Group = {
  heading: 'Identities',
  commands: [
    ['init', 'Make a vacant: a key, a logbook and a halo', () => import('../commands/init.ts')],
    ['status', 'Show a local vacant, or list them all', () => import('../commands/status.ts')],
    lifecycle('publish', "List a vacant's halo in a registry"),
    lifecycle('unpublish', 'Withdraw its halo'),
    lifecycle('heartbeat', 'Write one heartbeat'),
    lifecycle('hibernate', 'Stop it taking calls'),
    lifecycle('revive', 'Wake a HIBERNATING or STALE vacant'),
    lifecycle('sink', 'End a vacant for good'),
    ['spawn', 'Make a child, signed by parent and child', () => import('../commands/spawn.ts')],
    ['graduate', 'Turn a closed child ACTIVE', () => import('../commands/graduate.ts')],
    ['lineage', 'Show descent and custody', () => import('../commands/lineage.ts')],
  ],
};
