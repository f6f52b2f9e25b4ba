import type { Basis, Mechanism, Weighing } from './mechanism.ts';
import { trustFlow } from './trust-flow.ts';

/** Kamvar, Schlosser and Garcia-Molina, "The EigenTrust Algorithm for Reputation Management in P2P Networks" (2003). */
export const eigentrust: Mechanism = {
  name: 'eigentrust',
  summary: 'baseline: global trust that flows from the anchors along satisfactory dealings',
  weigh,
};

function weigh({ evidence, conduct, params }: Basis): Weighing {
  // Local trust is satisfactory dealings less unsatisfactory ones. The flow passes over what is not above zero.
  const localTrust = new Float64Array(evidence.pairs.count);
  for (let row = 0; row < evidence.count; row++) {
    localTrust[evidence.pair[row]!]! += Math.sign(evidence.meanScore[row]! - 0.5) || 0;
  }
  const preTrusted = Uint8Array.from(conduct.records, ({ isAnchor }) => (isAnchor ? 1 : 0));
  if (!preTrusted.includes(1)) preTrusted.fill(1);
  const trust = trustFlow(evidence.pairs, localTrust, preTrusted, params.eigentrust_restart);
  return {
    weightOf: () => 1,
    // Global trust sums to 1. This keeps its order and puts an even share at 0.5.
    scoreOf(vacant: number): number {
      const shares = vacant < trust.length ? trust[vacant]! * trust.length : 0;
      return shares / (1 + shares);
    },
  };
}
