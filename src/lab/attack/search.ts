import { createStreams } from '../../engine/simulator/random.ts';
import { canonicalJson } from '../../log/canonical-json.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Estimate } from '../sweep/statistics.ts';
import { cheapened, everyPlay, neighbours, offspring, type Play, type PlaySpace, randomPlay } from './plays.ts';

export interface Trial {
  params: Play;
  cost: number;
  damage: Estimate;
}

export interface SearchOptions {
  /** Plays to try first. */
  starts: readonly Play[];
  /** The most plays to try. */
  plays: number;
  /** Each play's damage, always on the same seeds. */
  measure(plays: readonly Play[]): Promise<Estimate[]>;
}

/** Fixed, so that the path of the search does not depend on how many workers there are. */
const GENERATION = 8;
const PARENTS = 4;
const RANDOM_SHARE = 0.3;
/** The last plays go to the best one's neighbours. */
const POLISH_SHARE = 0.15;
/** A space with few plays left untried yields mostly repeats. */
const DRAWS_PER_PLAY = 20;

/** Most damage first, and of equals the cheapest. */
export function byDamage(a: Trial, b: Trial): number {
  return (b.damage.mean ?? -Number.MAX_VALUE) - (a.damage.mean ?? -Number.MAX_VALUE) || a.cost - b.cost;
}

/** Tries the whole space if it is small. Otherwise it scatters plays at random, breeds the best, and polishes one. */
export async function search(space: PlaySpace, { starts, plays, measure }: SearchOptions): Promise<Trial[]> {
  const random = createStreams(0)('attack search');
  const trials: Trial[] = [];
  const seen = new Set<string>();
  let cheapest = Number.POSITIVE_INFINITY;

  /** Tries up to `most` of the candidates that are new and affordable, and says whether there were any. */
  async function attempt(candidates: Iterable<Play>, most = plays): Promise<boolean> {
    const chosen: Omit<Trial, 'damage'>[] = [];
    for (const candidate of candidates) {
      if (chosen.length >= Math.min(most, plays - trials.length)) break;
      const params = space.trim(candidate);
      const cost = space.cost(params);
      cheapest = Math.min(cheapest, cost);
      if (cost <= space.budget && seen.size < seen.add(canonicalJson(params)).size) chosen.push({ params, cost });
    }
    if (chosen.length === 0) return false;
    const damages = await measure(chosen.map(({ params }) => params));
    trials.push(...chosen.map((trial, place) => ({ ...trial, damage: damages[place]! })));
    trials.sort(byDamage);
    return true;
  }
  function* drawn(count: number, draw: () => Play): Iterable<Play> {
    for (let left = count * DRAWS_PER_PLAY; left > 0; left--) yield cheapened(space, draw(), random);
  }
  const attemptDrawn = (count: number, draw: () => Play): Promise<boolean> => attempt(drawn(count, draw), count);
  const scatter = (count: number): Promise<boolean> => attemptDrawn(count, () => randomPlay(space, random));
  // The lower of two draws, so that the better parents are picked more often.
  const parent = (): Play => trials[Math.min(random.below(PARENTS), random.below(PARENTS), trials.length - 1)]!.params;
  const breed = (): Promise<boolean> => attemptDrawn(GENERATION, () => offspring(space, parent(), parent(), random));
  const polish = (): Promise<boolean> => attempt(random.shuffled(neighbours(space, trials[0]!.params)), GENERATION);

  await attempt(starts);
  const all = everyPlay(space, plays - trials.length);
  await (all === undefined ? scatter(Math.ceil(plays * RANDOM_SHARE)) : attempt(all));
  if (trials.length === 0) {
    const message = `No play fits a budget of ${space.budget}: the cheapest found costs ${cheapest}. Raise --budget.`;
    throw new VacantError('budget_too_small', message, 'usage');
  }
  while (all === undefined && trials.length < plays) {
    const polished = trials.length >= plays * (1 - POLISH_SHARE) && (await polish());
    if (!(polished || (await breed()) || (await scatter(GENERATION)))) break;
  }
  return trials;
}
