import type { ParamValue } from '../../engine/events.ts';
import type { Settings } from '../../engine/params.ts';
import type { Random } from '../../engine/simulator/random.ts';

/** A value for each of the attacker's parameters. */
export type Play = Settings;

export interface PlaySpace {
  /** The values worth trying for each parameter, numbers in rising order. */
  levers: Readonly<Record<string, readonly ParamValue[]>>;
  budget: number;
  cost(play: Play): number;
  /** The play without the levers that do nothing in it, so that two spellings of one play are tried once. */
  trim(play: Play): Play;
}

export function randomPlay({ levers }: PlaySpace, random: Random): Play {
  return Object.fromEntries(Object.entries(levers).map(([name, values]) => [name, random.pick(values)]));
}

/** Every play, or `undefined` if there are more than `most`. */
export function everyPlay({ levers }: PlaySpace, most: number): Play[] | undefined {
  let plays: Play[] = [{}];
  for (const [name, values] of Object.entries(levers)) {
    if (plays.length * values.length > most) return undefined;
    plays = plays.flatMap((play) => values.map((value) => ({ ...play, [name]: value })));
  }
  return plays;
}

/** The plays one step away: the next number up or down on one lever, or any other choice on it. */
export function neighbours({ levers }: PlaySpace, play: Play): Play[] {
  return Object.entries(levers).flatMap(([name, values]) => {
    const now = play[name];
    if (now === undefined) return [];
    const next =
      typeof now === 'number'
        ? [values.findLast((value) => Number(value) < now), values.find((value) => Number(value) > now)]
        : values.filter((value) => value !== now);
    return next.flatMap((value) => (value === undefined ? [] : [{ ...play, [name]: value }]));
  });
}

/**
 * A variation on a good play. It may move several levers at once, since the strongest plays lie along diagonals, such
 * as milder praise from more identities.
 */
export function offspring(space: PlaySpace, parent: Play, mate: Play, random: Random): Play {
  let play: Play = { ...randomPlay(space, random), ...mate, ...parent };
  const names = Object.keys(play).filter((name) => name in space.levers);
  do {
    const name = random.pick(names);
    const move = random.next();
    if (move < 0.4) play = random.pick([play, ...neighbours(space, play)]);
    else if (move < 0.6) play = { ...play, [name]: mate[name] ?? play[name]! };
    else play = { ...play, [name]: random.pick(space.levers[name]!) };
  } while (random.chance(0.5));
  return play;
}

/** Takes random steps that save something until the play is within the budget, or no step saves. */
export function cheapened(space: PlaySpace, start: Play, random: Random): Play {
  for (let play = start; ; ) {
    const cost = space.cost(play);
    const cheaper = cost <= space.budget ? [] : neighbours(space, play).filter((other) => space.cost(other) < cost);
    if (cheaper.length === 0) return play;
    play = random.pick(cheaper);
  }
}
