import type { Group } from '../shell/route.ts';

export const gate: Group = {
  heading: 'Gate an agent',
  commands: [
    ['run', "Deliver an agent's work only if its check passes, with a receipt", () => import('../commands/run.ts')],
    ['runs', 'List gated runs, newest first', () => import('../commands/runs.ts')],
    ['show', "Show a run's verdict, calls, check output and diff", () => import('../commands/show.ts')],
    ['undo', "Take a run's change out of the project", () => import('../commands/undo.ts')],
  ],
};
