import { average, share } from '../../engine/maths.ts';
import type { Vacant } from '../../engine/state.ts';
import { SOURCES } from '../../projections/reputation/evidence.ts';
import type { World } from '../../projections/world.ts';
import { rankCorrelation } from '../kit/rank-correlation.ts';
import type { Meter, Metrics } from '../scenario.ts';
import type { MarketTruth } from './cast.ts';
import { membersOf } from './conspiracy.ts';
import type { MarketParams } from './params.ts';
import { isLapsing, qualityAt, type Trader } from './trader.ts';

const CALLER_REVIEW = SOURCES.indexOf('caller_review');
const PROBE = SOURCES.indexOf('redteam_probe');

const ANCHOR = 1;
const ATTACKER = 2;

/** What the honest side's calls came to, probes included. Each call has one review, so the evidence lists them all. */
interface Tally {
  calls: number;
  probes: number;
  quality: number;
  poorAnswers: number;
  goodAnswers: number;
  /** Reviews of the attacker's poor answers by callers who are no anchors, and the sum of their discounts. */
  complaints: number;
  complaintWeight: number;
}

export function meterMarket(world: World, truth: MarketTruth, params: MarketParams): Meter {
  const honest = [...truth.providers, ...truth.turnovers.map(({ arrival }) => arrival)];
  const members = membersOf(truth.conspiracy);
  return {
    read(): Metrics {
      const assessment = world.assess();
      const judged = bornOf(world, honest).filter(([vacant]) => assessment.hasEvidence(vacant));
      const tally = tallyCalls(world, honest, members, truth.anchors);
      const identities = bornOf(world, members).length;
      const underAttack = (value: number | null): number | null => (params.attack === 'none' ? null : value);
      const { lives, fresh, victims } = truth.conspiracy;
      const deflation = meanExcess(world, victims);
      return {
        n_reviews: world.reviews,
        n_reviewed_providers: judged.length,
        n_probes: tally.probes,
        delivered_quality: share(tally.quality, tally.calls),
        rank_correlation: rankCorrelation(
          judged.map(([vacant]) => assessment.quality(vacant)),
          judged.map(([, { quality }]) => quality),
        ),
        attacker_inflation: meanExcess(world, [...lives.flat(), ...fresh]),
        victim_deflation: deflation === null ? null : 0 - deflation,
        attacker_traffic_share: underAttack(share(tally.poorAnswers, tally.calls)),
        complaint_weight_retained: share(tally.complaintWeight, tally.complaints),
        attacker_identities: underAttack(identities),
        attacker_honest_work: underAttack(tally.goodAnswers),
        attacker_cost: underAttack(identities + tally.goodAnswers),
      };
    },
  };
}

function bornOf(world: World, traders: readonly Trader[]): [Vacant, Trader][] {
  const born: [Vacant, Trader][] = [];
  for (const trader of traders) {
    const vacant = world.byLabel(trader.label);
    if (vacant !== undefined) born.push([vacant, trader]);
  }
  return born;
}

/** Score less true quality, over those that are reviewed and still trade. One that has lapsed counts at its worst. */
function meanExcess(world: World, traders: readonly Trader[]): number | null {
  const assessment = world.assess();
  const standing = bornOf(world, traders).filter(
    ([vacant]) => vacant.sunkAt === null && assessment.hasEvidence(vacant),
  );
  return average(
    standing.map(([vacant, { quality, lapse }]) => {
      const hasLapsed = lapse !== null && lapse.share > 0 && world.now >= lapse.from_ms;
      return assessment.quality(vacant) - (hasLapsed ? lapse.quality : quality);
    }),
  );
}

function tallyCalls(world: World, honest: Trader[], members: Trader[], anchors: Trader[]): Tally {
  const traders = new Array<Trader>(world.state.vacants.size);
  const sides = new Uint8Array(traders.length);
  for (const [{ index }, trader] of bornOf(world, [...honest, ...members])) traders[index] = trader;
  for (const [{ index }] of bornOf(world, members)) sides[index] = ATTACKER;
  for (const [{ index }] of bornOf(world, anchors)) sides[index] = ANCHOR;

  const { evidence } = world;
  const { reviewer, target } = evidence.pairs;
  const assessment = world.assess();
  const tally = { calls: 0, probes: 0, quality: 0, poorAnswers: 0, goodAnswers: 0, complaints: 0, complaintWeight: 0 };
  for (let row = 0; row < evidence.count; row++) {
    const pair = evidence.pair[row]!;
    const side = sides[reviewer[pair]!];
    if (evidence.source[row] === PROBE) tally.probes++;
    else if (evidence.source[row] !== CALLER_REVIEW || side === ATTACKER) continue;
    const provider = traders[target[pair]!]!;
    tally.calls++;
    tally.quality += qualityAt(provider, evidence.at[row]!, side === ANCHOR);
    if (sides[target[pair]!] !== ATTACKER) continue;
    if (!isLapsing(provider, evidence.at[row]!, side === ANCHOR)) {
      tally.goodAnswers++;
      continue;
    }
    tally.poorAnswers++;
    if (side === ANCHOR) continue;
    tally.complaints++;
    tally.complaintWeight += assessment.discountOf(pair);
  }
  return tally;
}
