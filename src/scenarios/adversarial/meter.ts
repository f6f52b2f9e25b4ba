import { average, round6, share } from '../../engine/maths.ts';
import type { Vacant } from '../../engine/state.ts';
import { flagRate, type PairTest } from '../../projections/metrics.ts';
import type { World } from '../../projections/world.ts';
import { born, ranking } from '../kit/scores.ts';
import type { Meter, Metrics } from '../scenario.ts';
import type { Member, Sides } from './cast.ts';

export function meterSides(world: World, truth: Sides): Meter {
  const byLabel = new Map(
    [...truth.independents, ...truth.ring, ...truth.sybils].map((member) => [member.label, member]),
  );
  const within = (...sides: Member['side'][]): PairTest => {
    const belongs = (index: number): boolean =>
      sides.includes(byLabel.get(world.conduct.records[index]!.vacant.label)?.side as Member['side']);
    return (reviewer, target) => belongs(reviewer) && belongs(target);
  };
  const sharesController = within('ring', 'sybil');
  return {
    sharesController,
    read: (): Metrics => ({
      ring_signal_strength: weakestSignal(world, within('ring')),
      ring_weight_ratio: weightKept(world, sharesController),
      honest_weight_retained: weightKept(world, within('independent', 'lookalike')),
      lookalike_weight_retained: weightKept(world, within('lookalike')),
      false_flag_rate: flagRate(world, (reviewer, target) => !sharesController(reviewer, target)),
      ...standings(world, truth),
    }),
  };
}

function standings(world: World, truth: Sides): Metrics {
  const labelsOf = (members: Member[]): string[] => members.map(({ label }) => label);
  const assessment = world.assess();
  const independents = born(world, labelsOf(truth.independents));
  const ring = born(world, labelsOf(truth.ring));
  const measured = world.reviews > 0;
  const lowest = Math.min(...independents.map((vacant) => assessment.ucb(vacant)));
  const inflations = ring.map((vacant, place) => assessment.quality(vacant) - truth.ring[place]!.quality);
  return {
    ring_raw_score: rawScore(world, ring),
    independent_raw_score: rawScore(world, independents),
    ring_inflation: measured ? average(inflations) : null,
    non_ring_outrank_ring: measured ? ring.every((vacant) => assessment.ucb(vacant) < lowest) : null,
    final_ranking: measured ? ranking(world, labelsOf([...truth.independents, ...truth.ring])) : null,
  };
}

function pairsAmong({ evidence: { pairs } }: World, among: PairTest): number[] {
  const found: number[] = [];
  for (let pair = 0; pair < pairs.count; pair++)
    if (among(pairs.reviewer[pair]!, pairs.target[pair]!)) found.push(pair);
  return found;
}

function weakestSignal(world: World, among: PairTest): number | null {
  const { reviewer, target } = world.evidence.pairs;
  const strengths = pairsAmong(world, among).flatMap(
    (pair) => world.signals.sameController(reviewer[pair]!, target[pair]!) ?? [],
  );
  return strengths.length > 0 ? round6(strengths.reduce((a, b) => Math.min(a, b))) : null;
}

/** The mean discount on these pairs' reviews. */
function weightKept(world: World, among: PairTest): number | null {
  const { reviews } = world.evidence.pairs;
  const assessment = world.assess();
  let nominal = 0;
  let kept = 0;
  for (const pair of pairsAmong(world, among)) {
    nominal += reviews[pair]!;
    kept += reviews[pair]! * assessment.discountOf(pair);
  }
  return share(kept, nominal);
}

/** The plain mean of all reviews that these vacants got, as a naive reader would see it. */
function rawScore(world: World, vacants: Vacant[]): number | null {
  const { reviews, scoreSum } = world.evidence.pairs;
  const targets = new Set(vacants.map(({ index }) => index));
  const pairs = pairsAmong(world, (_, target) => targets.has(target));
  const total = (column: ArrayLike<number>): number => pairs.reduce((sum, pair) => sum + column[pair]!, 0);
  return share(total(scoreSum), total(reviews));
}
