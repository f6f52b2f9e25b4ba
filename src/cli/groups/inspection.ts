import type { Group } from '../shell/route.ts';

export const inspection: Group = {
  heading: 'Inspect',
  commands: [
    ['verify', "Check a log's seals, signatures, sequence and rules", () => import('../commands/verify.ts')],
    ['replay', 'Rebuild a result from its log, or rescore it', () => import('../commands/replay.ts')],
    ['explain', 'Show why a vacant has its score, review by review', () => import('../commands/explain.ts')],
    ['dashboard', 'See runs, scores, lineage and receipts in a browser', () => import('../commands/dashboard.ts')],
  ],
};
