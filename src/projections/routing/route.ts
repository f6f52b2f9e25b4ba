import type { VacantId } from '../../engine/events.ts';
import { acceptsSubstrate } from '../../engine/rules/names.ts';
import type { Random } from '../../engine/simulator/random.ts';
import type { Vacant } from '../../engine/state.ts';
import type { ScoreQuery } from '../reputation/assessment.ts';
import { type DimensionWeights, normalisedWeights } from '../reputation/dimensions.ts';
import type { World } from '../world.ts';

export interface RouteRequest {
  capability: string;
  /** Never routed to itself. */
  caller?: VacantId;
  /** Only vacants that list this substrate are considered, on their record there. */
  substrate?: string;
  weights?: DimensionWeights;
  /** How many established providers the caller gets to compare, drawn at random. By default, all. */
  shortlist?: number;
  /**
   * While nobody on the shortlist reaches `ucb`, the caller draws more, up to `most` in all. Otherwise poor identities
   * win calls just by being many.
   */
  holdOut?: { ucb: number; most: number };
}

/**
 * Chooses who gets a call, or `undefined` if nobody offers it. Newcomers share a fixed part of the calls however many
 * they are, so fresh identities cannot farm exploration; the rest go to the best by UCB.
 */
export function route(world: World, request: RouteRequest, random: Random): Vacant | undefined {
  const offers = world.directory.offering(request.capability);
  const established = onSubstrate(offers.established.members, request.substrate);
  const newcomers = onSubstrate(offers.newcomers.members, request.substrate);
  const explorer = random.chance(world.params.newcomer_share)
    ? drawOther(newcomers, request.caller, random)
    : undefined;
  return explorer ?? bestOf(world, established, request, random) ?? drawOther(newcomers, request.caller, random);
}

function onSubstrate(vacants: readonly Vacant[], substrate: string | undefined): readonly Vacant[] {
  return substrate === undefined
    ? vacants
    : vacants.filter(({ halo }) => acceptsSubstrate(halo!.substrates, substrate));
}

function drawOther(vacants: readonly Vacant[], caller: VacantId | undefined, random: Random): Vacant | undefined {
  if (vacants.length === 0 || (vacants.length === 1 && vacants[0]!.id === caller)) return undefined;
  for (;;) {
    const vacant = random.pick(vacants);
    if (vacant.id !== caller) return vacant;
  }
}

function bestOf(world: World, vacants: readonly Vacant[], request: RouteRequest, random: Random): Vacant | undefined {
  const { caller, substrate, weights, holdOut, shortlist = vacants.length } = request;
  const query: ScoreQuery | undefined =
    substrate === undefined && weights === undefined
      ? undefined
      : { substrate, weights: weights && normalisedWeights(weights) };
  const seesAll = shortlist >= vacants.length;
  let best: Vacant | undefined;
  let bestUcb = Number.NEGATIVE_INFINITY;
  const most = seesAll ? vacants.length : Math.max(shortlist, holdOut?.most ?? 0);
  for (let seen = 0; seen < most; seen++) {
    if (seen >= shortlist && bestUcb >= holdOut!.ucb) break;
    const candidate = seesAll ? vacants[seen]! : drawOther(vacants, caller, random)!;
    const ucb = world.running.ucb(candidate, query);
    if (ucb > bestUcb && (!seesAll || candidate.id !== caller)) {
      best = candidate;
      bestUcb = ucb;
    }
  }
  return best;
}
