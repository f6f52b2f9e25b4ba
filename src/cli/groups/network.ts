import type { Group } from '../shell/route.ts';

export const network: Group = {
  heading: 'Network',
  commands: [
    ['serve', 'Serve a vacant over A2A and MCP', () => import('../commands/serve.ts')],
    ['call', 'Make a signed call and verify its answer', () => import('../commands/call.ts')],
    ['resend', 'Send a logged call again, without running it twice', () => import('../commands/resend.ts')],
    ['review', 'Score an answer', () => import('../commands/review.ts')],
    ['attest', "Vouch for a vacant's honesty", () => import('../commands/attest.ts')],
    ['reputation', 'Show reputation from local logbooks and the registry', () => import('../commands/reputation.ts')],
    ['search', 'Rank the published halos that offer a capability', () => import('../commands/search.ts')],
  ],
};
