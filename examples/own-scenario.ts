// A scenario of your own, in which a poor seller pays some of the buyers for their praise:
//   vacant demo examples/own-scenario.ts
//   vacant sweep examples/own-scenario.ts --vary bribed=0:10:2 --vary mechanism=anchored,mean
//   vacant attack examples/own-scenario.ts
import {
  defineScenario,
  impression,
  integerParam,
  makeProfile,
  numberedLabels,
  numberParam,
  review,
} from 'vacant-network';

const profile = makeProfile({ capabilities: ['sell'] });
const BUYERS = numberedLabels('buyer', 12);
const SELLERS = ['briber', ...numberedLabels('seller', 3)];
const ROUND_MS = 60_000;
const NOISE = 0.1;

export default defineScenario({
  name: 'bribery',
  summary: 'A poor seller pays some of the buyers for their praise',
  seed: 1,
  params: {
    rounds: integerParam(20, [1, 10_000], 'Purchases by each buyer'),
    bribed: integerParam(3, [0, BUYERS.length - 1], 'Buyers who are paid; never the anchor'),
    praise: numberParam(0.95, [0, 1], 'The score that a paid buyer gives the briber'),
  },

  // Who there is, and the truth about them, which no mechanism gets to see.
  cast(params, streams) {
    const draw = streams('quality');
    const quality = new Map(SELLERS.map((label) => [label, label === 'briber' ? 0.3 : draw.between(0.6, 0.9)]));
    return {
      founders: [
        ...BUYERS.map((label) => ({ label, profile })),
        ...SELLERS.map((label) => ({ label, profile, capability_text: 'Sells things' })),
      ],
      anchors: [BUYERS[0]!],
      duration_ms: (params.rounds + 1) * ROUND_MS,
      truth: { quality, paid: new Set(BUYERS.slice(1, 1 + params.bribed)) },
    };
  },

  // What they do. Each purpose has its own stream, so changing `bribed` changes no other draw.
  *play({ stage, params, truth, streams }) {
    for (let round = 1; round <= params.rounds; round++) {
      stage.advanceTo(round * ROUND_MS);
      for (const buyer of BUYERS) {
        const seller = streams('choice').pick(SELLERS);
        const from = stage.actor(buyer);
        const work = { substrate: 'mock', latency_ms: 200 };
        const reply = yield { from, to: stage.actor(seller), capability: 'sell', work };
        const level = seller === 'briber' && truth.paid.has(buyer) ? params.praise : truth.quality.get(seller)!;
        review(stage, from, reply, 'caller_review', impression(level, NOISE, streams('noise')));
      }
    }
  },

  // What came of it: the log's verdict against the truth.
  meter: (world, truth) => ({
    read() {
      if (world.reviews === 0) return { inflation: null, briber_comes_last: null };
      const assessment = world.assess();
      const [briber, ...rivals] = SELLERS.map((label) => assessment.quality(world.named(label)));
      return {
        inflation: briber! - truth.quality.get('briber')!,
        briber_comes_last: rivals.every((rival) => rival > briber!),
      };
    },
  }),

  // These two are only for `vacant compare` and `vacant attack`.
  attacks: { few: { bribed: 2 }, many: { bribed: 8 } },
  threat: () => ({
    damage: 'inflation',
    choices: { bribed: [0, 2, 4, 6, 8, 10], praise: [0.4, 0.5, 0.6, 0.7, 0.8, 0.95] },
    cost: ({ bribed }) => bribed,
    unit: 'bribes',
    budget: 6,
  }),
});
