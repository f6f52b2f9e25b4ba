import type { Group } from '../shell/route.ts';

export const lab: Group = {
  heading: 'Experiment',
  commands: [
    ['sweep', 'Vary parameters over many seeds, with intervals and a chart', () => import('../commands/sweep.ts')],
    ['compare', 'Table the mechanisms against the attacks', () => import('../commands/compare.ts')],
    ['attack', 'Search for the most damaging attack within a budget', () => import('../commands/attack.ts')],
    ['worker', 'Play runs from a queue for sweeps on other machines', () => import('../commands/worker.ts')],
  ],
};
