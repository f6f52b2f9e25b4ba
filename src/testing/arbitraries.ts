import fc from 'fast-check';
import type { Command } from '../engine/commands.ts';
import { BIRTH_PATHS, REVIEW_SOURCES } from '../engine/events.ts';
import type { Settings } from '../engine/params.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../engine/time.ts';
import { goStale, liveApart, repeat, wait } from './episodes.ts';
import { type Action, History } from './history.ts';
import { type Player, player } from './player.ts';

export interface SequenceOptions {
  /** The parameters that the commands will be played under. */
  params?: Settings;
  /** The most moves in a sequence, 30 by default. A move is one command or a short episode, such as a graduation. */
  maxMoves?: number;
}

/** Moves name vacants by place in the cast, so a sequence still makes sense when shrinking drops some of it. */
interface Roles {
  actor: Player;
  other: Player;
  newborn: Player;
  variant: number;
}

type Move = (roles: Roles) => Action;
type WeightedMove = readonly [weight: number, move: Move];

const WAITS_MS = [MINUTE_MS, HOUR_MS, DAY_MS, 31 * DAY_MS, 181 * DAY_MS];

function pick<Item>(items: readonly Item[], place: number): Item {
  return items[place % items.length]!;
}

const spawn: Move = ({ actor, other, newborn, variant }) => {
  const path = pick(BIRTH_PATHS, variant);
  return actor.spawn(newborn, path, path === 'D4' ? { coparent: other.id } : {});
};

const LINEAGE_MOVES: readonly WeightedMove[] = [
  [8, spawn],
  [2, ({ newborn }) => newborn.create()],
  [1, ({ actor, newborn }) => [actor.spawn(newborn, 'D2'), liveApart(actor, newborn), actor.graduate(newborn)]],
  [3, ({ actor, other, variant }) => [other.consult(actor), other.review(actor, { scores: scoresOf(variant) })]],
  [1, ({ actor, variant }) => [actor.sink(), repeat(variant % 4, [wait(10 * MINUTE_MS), actor.heartbeat()])]],
];

/** These are tried whatever state their vacants are in, so many are refused. */
const ALL_MOVES: readonly WeightedMove[] = [
  ...LINEAGE_MOVES,
  [1, ({ actor }) => actor.heartbeat()],
  [2, ({ actor }) => actor.publish()],
  [1, ({ actor }) => actor.unpublish()],
  [1, ({ actor }) => actor.hibernate()],
  [1, ({ actor }) => actor.revive()],
  [1, ({ actor, other }) => actor.call(other)],
  [1, ({ actor, other }) => actor.answer(other)],
  [1, ({ actor, other }) => actor.attest(other)],
  [1, ({ actor, other }) => actor.graduate(other)],
  [1, ({ actor, other }) => [actor.consult(other), actor.adopt(other), actor.observeStyle(other)]],
  [2, ({ actor, other, variant }) => actor.review(other, { source: pick(REVIEW_SOURCES, variant) })],
  [1, ({ variant }) => wait(pick(WAITS_MS, variant))],
  [1, ({ actor, variant }) => [goStale(actor), beatsAfterStale(actor, variant)]],
  [1, ({ actor, other, newborn }) => actor.spawn(newborn, 'D1', { child: other.id })],
  [1, ({ actor, newborn }) => actor.create({ label: newborn.label })],
  [1, ({ actor, newborn }) => actor.spawn(newborn, 'D4')],
  [1, spawnWithMoreTools],
];

function scoresOf(variant: number): { factual: number; relevance: number } {
  return { factual: (variant % 11) / 10, relevance: (variant % 5) / 4 };
}

/** Just enough to revive it, or one too few. */
function beatsAfterStale(actor: Player, variant: number): Action {
  return ({ params }) => repeat(params.revival_heartbeats - (variant % 3 === 2 ? 1 : 0), [actor.heartbeat(), wait(1)]);
}

function spawnWithMoreTools({ actor, newborn }: Roles): Action {
  return ({ machine }) => {
    const { profile } = machine.state.vacants.get(actor.id)!;
    return actor.spawn(newborn, 'D2', { profile: { ...profile, tools: [...profile.tools, `tool-${newborn.label}`] } });
  };
}

function histories(moves: readonly WeightedMove[], { params, maxMoves = 30 }: SequenceOptions): fc.Arbitrary<History> {
  const move = fc.oneof(...moves.map(([weight, make]) => ({ weight, arbitrary: fc.constant(make) })));
  const place = fc.nat(59);
  return fc.array(fc.tuple(move, place, place, place), { maxLength: maxMoves, size: 'max' }).map((drawn) => {
    const history = new History({ params });
    const cast = [player('v0')];
    history.play(cast[0]!.create());
    for (const [make, actor, other, variant] of drawn) {
      const newborn = player(`v${cast.length}`);
      history.play(make({ actor: pick(cast, actor), other: pick(cast, other), newborn, variant }));
      if (history.machine.state.vacants.has(newborn.id)) cast.push(newborn);
    }
    return history;
  });
}

/** Commands of every type, valid and not, by the players `v0`, `v1` and so on. */
export function commandSequences(options: SequenceOptions = {}): fc.Arbitrary<Command[]> {
  return histories(ALL_MOVES, options).map(({ steps }) => steps.map(({ command }) => command));
}

/** Commands that grow a family with reviews, graduations and sinkings. The built-in rules accept every one. */
export function lineages(options: SequenceOptions = {}): fc.Arbitrary<Command[]> {
  return histories(LINEAGE_MOVES, options).map(({ steps }) =>
    steps.filter(({ refusal }) => refusal === null).map(({ command }) => command),
  );
}
