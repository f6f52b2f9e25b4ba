import type { RuleParams } from '../rule-params.ts';
import { SECOND_MS } from '../time.ts';
import type { Actor } from './actor.ts';
import type { Random } from './random.ts';

export type Pace = 'awake' | 'dormant' | 'custody';

interface Turn {
  actor: Actor;
  term: number;
  dueAt: number;
  next: Turn | null;
}

/** All turns in a queue share one interval, so appending keeps them in order of time. */
class TurnQueue {
  first: Turn | null = null;
  private last: Turn | null = null;
  readonly intervalMs: number;

  constructor(intervalSeconds: number) {
    this.intervalMs = intervalSeconds * SECOND_MS;
  }

  append(turn: Turn): void {
    if (this.first === null) this.first = turn;
    else this.last!.next = turn;
    this.last = turn;
  }

  take(): Turn {
    const turn = this.first!;
    this.first = turn.next;
    turn.next = null;
    return turn;
  }
}

/** Heartbeats come late by up to this share of their interval. */
const JITTER_SHARE = 1 / 30;

/** Keeps every actor beating at the pace of its state. */
export class Heartbeats {
  private readonly queues: Record<Pace, TurnQueue>;
  private readonly random: Random;
  /** Writes the heartbeat, and says whether the actor should go on beating. */
  private readonly beat: (actor: Actor, at: number) => boolean;
  private nextDueAt = Number.POSITIVE_INFINITY;

  constructor(rules: RuleParams, random: Random, beat: (actor: Actor, at: number) => boolean) {
    this.queues = {
      awake: new TurnQueue(rules.heartbeat_seconds),
      dormant: new TurnQueue(rules.dormant_heartbeat_seconds),
      custody: new TurnQueue(rules.custody_heartbeat_seconds),
    };
    this.random = random;
    this.beat = beat;
  }

  setPace(actor: Actor, pace: Pace, now: number): void {
    const queue = this.queues[pace];
    const dueAt = now + queue.intervalMs;
    queue.append({ actor, term: ++actor.term, dueAt, next: null });
    this.nextDueAt = Math.min(this.nextDueAt, dueAt);
  }

  runUntil(now: number): void {
    while (this.nextDueAt <= now) {
      const queue = this.earliestQueue();
      const turn = queue.take();
      const { actor, dueAt } = turn;
      const delayMs = queue === this.queues.awake ? this.delayOf(actor, dueAt, queue.intervalMs) : 0;
      if (turn.term === actor.term && this.beat(actor, dueAt + delayMs)) {
        turn.dueAt += queue.intervalMs;
        queue.append(turn);
      }
      this.nextDueAt = dueTime(this.earliestQueue());
    }
  }

  private earliestQueue(): TurnQueue {
    const { awake, dormant, custody } = this.queues;
    const slower = dueTime(dormant) <= dueTime(custody) ? dormant : custody;
    return dueTime(awake) <= dueTime(slower) ? awake : slower;
  }

  private delayOf({ hosting }: Actor, dueAt: number, intervalMs: number): number {
    let delay = this.random.next();
    if (hosting !== null) {
      const { host, coupling } = hosting;
      const round = Math.floor(dueAt / intervalMs);
      if (host.round !== round) {
        host.round = round;
        host.delay = this.random.next();
      }
      // Mixing by square roots makes two actors on one host correlate by exactly `coupling`.
      delay = Math.sqrt(coupling) * host.delay + Math.sqrt(1 - coupling) * delay;
    }
    return Math.floor(delay * intervalMs * JITTER_SHARE);
  }
}

function dueTime(queue: TurnQueue): number {
  return queue.first === null ? Number.POSITIVE_INFINITY : queue.first.dueAt;
}
