import type { Command, CommandOf, Intent } from '../commands.ts';
import type { Decision } from '../decide.ts';
import { digestOf } from '../digest.ts';
import type { CallAnswered, CallRequested, Citation, VacantEvent, VacantId } from '../events.ts';
import { accepted, RefusedError } from '../refusal.ts';
import type { RuleParams } from '../rule-params.ts';
import { MINUTE_MS } from '../time.ts';
import type { Actor } from './actor.ts';
import { Heartbeats, type Pace } from './heartbeats.ts';
import type { Streams } from './random.ts';
import type { Call, Reply, Script, Work } from './script.ts';

export interface StageOptions {
  rules: RuleParams;
  streams: Streams;
  identify(label: string): VacantId;
  /** Decides a command and applies its events. */
  execute(command: Command): Decision;
}

const CALLS_PER_STRETCH = 4096;
const REQUEST_LIFETIME_MS = 5 * MINUTE_MS;

const PACE_AFTER: Partial<Record<VacantEvent['type'], Pace>> = {
  'vacant.born': 'awake',
  'vacant.revived': 'awake',
  'vacant.hibernated': 'dormant',
  'vacant.sunk': 'custody',
};

export function cite({ by, seq }: VacantEvent): Citation {
  return { by, seq };
}

/** The simulator: it runs the real rules, and stands in only for time, chance and transport. */
export class Stage {
  /** Simulated milliseconds since the run began. */
  now = 0;
  private readonly options: StageOptions;
  private readonly heartbeats: Heartbeats;
  private readonly actorsByLabel = new Map<string, Actor>();
  private readonly actorsById = new Map<VacantId, Actor>();
  private calls = 0;

  constructor(options: StageOptions) {
    this.options = options;
    this.heartbeats = new Heartbeats(options.rules, options.streams('heartbeats'), (actor, at) => this.beat(actor, at));
  }

  /** The actor with this label. It has a key from first mention, so that a parent can name it before its birth. */
  actor(label: string): Actor {
    let actor = this.actorsByLabel.get(label);
    if (actor === undefined) {
      actor = { label, id: this.options.identify(label), hosting: null, busyUntil: 0, term: 0 };
      this.actorsByLabel.set(label, actor);
      this.actorsById.set(actor.id, actor);
    }
    return actor;
  }

  /** Moves the clock forward, and writes the heartbeats that fall due on the way. */
  advanceTo(at: number): void {
    if (at <= this.now) return;
    this.now = Math.floor(at);
    this.heartbeats.runUntil(this.now);
  }

  timeFor(actor: Actor): number {
    return Math.max(actor.busyUntil, this.now);
  }

  /** Tries something that the rules may refuse. */
  attempt(actor: Actor, intent: Intent): Decision {
    const partnerId = intent.type === 'spawn' ? intent.coparent : intent.type === 'graduate' ? intent.child : undefined;
    const partner = partnerId === undefined ? undefined : this.actorsById.get(partnerId);
    const at = Math.max(this.timeFor(actor), partner?.busyUntil ?? 0);
    const decision = this.options.execute({ ...intent, by: actor.id, at });
    if (Array.isArray(decision)) for (const event of decision) this.follow(event);
    return decision;
  }

  /** Does something that the script counts on, and throws if the rules refuse. */
  issue(actor: Actor, intent: Intent): VacantEvent[] {
    return accepted(this.attempt(actor, intent));
  }

  /** The quick way to make the reports that follow nearly every call. */
  report(command: CommandOf<'review' | 'adopt' | 'observe_style'>): void {
    accepted(this.options.execute(command));
  }

  /** Plays a script, carrying its calls in this process. It pauses now and then, so that its driver can breathe. */
  *perform<Result>(script: Script<Result>): Generator<void, Result> {
    let step = script.next();
    while (!step.done) {
      step = this.playStretch(script, step.value);
      yield;
    }
    return step.value;
  }

  /** The first half of a call, for a driver that carries it elsewhere. */
  request(call: Call): CallRequested {
    return accepted(this.options.execute(this.requestCommand(call)))[0] as CallRequested;
  }

  /** The second half: the work takes its time, and the callee answers. */
  answer(callee: Actor, request: CallRequested, work: Work): CallAnswered {
    this.advanceTo(this.now + work.latency_ms);
    return accepted(this.options.execute(this.answerCommand(callee, request, work)))[0] as CallAnswered;
  }

  private playStretch<Result>(script: Script<Result>, first: Call): IteratorResult<Call, Result> {
    let step = this.resume(script, first);
    for (let calls = 1; calls < CALLS_PER_STRETCH && !step.done; calls++) step = this.resume(script, step.value);
    return step;
  }

  private resume<Result>(script: Script<Result>, call: Call): IteratorResult<Call, Result> {
    let reply: Reply;
    try {
      reply = this.exchange(call);
    } catch (error) {
      if (error instanceof RefusedError) return script.throw(error);
      throw error;
    }
    return script.next(reply);
  }

  private exchange(call: Call): Reply {
    const request = this.request(call);
    const startedAt = this.now;
    const work = typeof call.work === 'function' ? finish(this.perform(call.work(request))) : call.work;
    const answer = this.answer(call.to, request, work);
    return { request, answer, text: work.text ?? '', latency_ms: this.now - startedAt };
  }

  private requestCommand({ from, to, capability, text, substrate, serves }: Call): Command {
    const at = this.timeFor(from);
    return {
      type: 'call',
      by: from.id,
      at,
      to: to.id,
      capability,
      nonce: `${++this.calls}`,
      expires_at: at + REQUEST_LIFETIME_MS,
      content_sha256: text === undefined ? undefined : digestOf(text),
      substrate,
      serves: serves && cite(serves),
    };
  }

  private answerCommand(callee: Actor, request: CallRequested, work: Work): Command {
    return {
      type: 'answer',
      by: callee.id,
      at: this.timeFor(callee),
      call: cite(request),
      substrate: work.substrate,
      outcome: work.outcome ?? 'ok',
      content_sha256: work.text === undefined ? undefined : digestOf(work.text),
      self_score: work.self_score,
    };
  }

  private beat(actor: Actor, dueAt: number): boolean {
    const at = Math.max(dueAt, actor.busyUntil);
    const decision = this.options.execute({ type: 'heartbeat', by: actor.id, at });
    if (!Array.isArray(decision)) return false;
    actor.busyUntil = at;
    if (decision.length > 1) this.follow(decision[1]!);
    return true;
  }

  private follow(event: VacantEvent): void {
    const actor = this.actorsById.get(event.by)!;
    actor.busyUntil = event.at;
    const pace = PACE_AFTER[event.type];
    if (pace !== undefined) this.heartbeats.setPace(actor, pace, Math.min(event.at, this.now));
  }
}

/** Runs a paused computation to its end. */
export function finish<Result>(steps: Generator<void, Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
