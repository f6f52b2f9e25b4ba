import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Caller } from '../../src/net/actions/caller.ts';
import { callBookOf } from '../../src/net/calls/call-book.ts';
import { CallHandler } from '../../src/net/calls/call-handler.ts';
import { callId } from '../../src/net/calls/call-id.ts';
import { TransportError } from '../../src/net/calls/deliver.ts';
import { ECHO } from '../../src/store/create-identity.ts';
import { Agenda, chanceOf } from './chance.ts';
import { bornVacant, Machine, START_MS } from './machine.ts';
import type { Life } from './simulated-disk.ts';

const STEPS = 100;
const MAX_SETTLING_STEPS = 5000;
/** The only ways in which a call may fail under these faults. */
const HONEST_FAILURES = ['disk_full', 'no_response', 'outcome_unknown', 'answer_lost', 'expired'];

const [ALICE, BOB] = [await bornVacant('alice'), await bornVacant('bob')];

export type Tally = Record<string, number>;

/** Alice calls Bob. Each has a machine of its own, with two processes on one logbook. */
class Simulation {
  readonly trace: string[] = [];
  readonly chance;
  readonly agenda = new Agenda();
  readonly folder: string;
  readonly count: (what: string) => void;
  readonly clock = () => this.#now;
  readonly #alice: Machine<Caller>;
  readonly #bob: Machine<CallHandler>;
  readonly #sent = new Map<string, string>();
  readonly #ranOn = new Map<string, Life>();
  readonly #answers = new Map<string, string>();
  readonly #unsettled = new Set<{ life: Life }>();
  #now = START_MS;
  #calls = 0;
  #lossRate: number;
  #violation: unknown;

  constructor(seed: number, folder: string, tally: Tally) {
    this.chance = chanceOf(seed);
    this.folder = folder;
    this.count = (what) => {
      tally[what] = (tally[what] ?? 0) + 1;
    };
    const identity = { name: 'alice', id: ALICE.signer.id, folder };
    this.#alice = new Machine(ALICE, this, (logbook) => new Caller({ home: folder }, identity, logbook));
    this.#bob = new Machine(BOB, this, (logbook, life) => {
      const substrate = { name: 'mock', paid: false, answer: (job) => this.#work(job, life) };
      return new CallHandler({ book: callBookOf(logbook), substrate });
    });
    // Each seed has its own weather, since one fault at a high rate hides the others.
    this.#lossRate = this.chance.pick([0, 0.1, 0.3]);
    for (const { disk } of [this.#alice, this.#bob]) disk.faultRate = this.chance.pick([0, 0.02, 0.1]);
  }

  async play(): Promise<void> {
    const machines = [this.#alice, this.#bob];
    const upsetRate = this.chance.pick([0.02, 0.06, 0.15]);
    for (let step = 0; step < STEPS; step++) {
      if (this.chance.happens(upsetRate)) await this.#after(this.#upset(this.chance.pick([...machines, this.#bob])));
      else await this.#after((this.chance.happens(0.92) && this.agenda.runOne(this.chance)) || this.#ask());
    }
    this.#lossRate = 0;
    for (const { disk } of machines) Object.assign(disk, { full: false, faultRate: 0 });
    await this.#settle();
    const last = this.#call();
    await this.#after('a last call');
    await this.#settle();
    assert(await last, 'stuck: a call failed after the faults had ended');
    for (const machine of machines) {
      machine.cutPower();
      await this.#after(`cut the power of ${machine.name}`);
      await machine.witness.audit();
    }
  }

  async #after(step: string): Promise<void> {
    this.trace.push(step);
    this.#now += this.chance.below(20);
    await setImmediate();
    if (this.#violation !== undefined) throw this.#violation;
    this.#alice.witness.look();
    this.#bob.witness.look();
  }

  async #settle(): Promise<void> {
    for (let task = this.agenda.runOne(this.chance); task; task = this.agenda.runOne(this.chance)) {
      await this.#after(task);
      assert(this.trace.length < MAX_SETTLING_STEPS, 'stuck: the work never ends');
    }
    for (const { life } of this.#unsettled) assert(life.dead, 'stuck: a call never ended');
  }

  #upset(machine: Machine<unknown>): string {
    const upsets = {
      kill: () => machine.killOne(),
      'power cut': () => machine.cutPower(),
      snapshot: () => machine.snapshot(),
      'disk filled or freed': () => {
        machine.disk.full = !machine.disk.full;
        if (machine.disk.full) this.agenda.add('disk freed', () => Object.assign(machine.disk, { full: false }));
      },
      'clock jump': () => {
        this.#now += this.chance.pick([-2000, 60_000, 400_000]);
      },
    };
    const name = this.chance.pick(Object.keys(upsets));
    this.count(name);
    upsets[name]();
    return `${name}: ${machine.name}`;
  }

  #ask(): string {
    const again = this.chance.happens(0.4) ? this.chance.pick([...this.#sent.keys()]) : undefined;
    void this.#call(again);
    return again === undefined ? 'call' : `resend ${this.#sent.get(again)}`;
  }

  /** Whether an answer came. */
  async #call(again?: string): Promise<boolean> {
    const life = this.#alice.anyProcess();
    const text = again === undefined ? `question ${this.#calls++}` : this.#sent.get(again);
    const options = { transport: (...sent) => this.#send(life, ...sent), pause: () => this.agenda.wait('retry', life) };
    const call = { life };
    this.#unsettled.add(call);
    try {
      const caller = life.program;
      const result = await (again ? caller.resend(again, options) : caller.call(BOB.signer.id, ECHO, text, options));
      if (life.dead) return false;
      this.#alice.witness.acknowledged("the caller's copy of an answer", { sig: result.signature }, result.response);
      assert.equal(result.response, `answer to ${text}`);
      assert(result.verified, 'an honest callee was accused of rewriting its log');
      this.count('call answered');
      return true;
    } catch (error) {
      if (HONEST_FAILURES.includes(error.code)) this.count(`call failed: ${error.code}`);
      else this.#violation ??= error;
      return false;
    } finally {
      this.#unsettled.delete(call);
    }
  }

  #send(life: Life, request, text: string, since?: number) {
    return new Promise((resolve, reject) => {
      if (life.dead) return;
      this.#alice.witness.acknowledged('a request', request, text);
      this.#sent.set(callId(request), text);
      const timeOut = () => reject(new TransportError('no_response', 'No response came.'));
      const carry = (name: string, arrive: () => void, owner?: Life) => {
        const fate = this.chance.happens(this.#lossRate) ? this.chance.pick(['dropped', 'repeated', 'late']) : 'sent';
        this.count(`message ${fate}`);
        if (fate === 'dropped' || fate === 'late') this.agenda.add('timeout', timeOut, life);
        if (fate !== 'dropped') this.agenda.add(`${name} ${text}`, arrive, owner);
        if (fate === 'repeated') this.agenda.add(`${name} ${text} again`, arrive, owner);
      };
      carry('deliver', () => {
        const server = this.#bob.anyProcess();
        let ended = false;
        const watch = () => {
          if (server.dead) timeOut();
          else if (!ended) this.agenda.add('wait', watch, life);
        };
        this.agenda.add('wait', watch, life);
        this.#serve(server, request, text, since)
          .then(
            (reply) => () => resolve(reply),
            (error) => () => reject(error),
          )
          .then((arrive) => {
            ended = true;
            if (!server.dead) carry('reply to', arrive, life);
          });
      });
    });
  }

  async #serve(server: Life & { program: CallHandler }, request, text: string, since?: number) {
    try {
      const reply = await server.program.call(structuredClone(request), text, since);
      if (server.dead) return reply;
      const { witness } = this.#bob;
      witness.acknowledged('an answer', reply.answer, reply.text);
      witness.acknowledged('a checkpoint', reply.checkpoint);
      const first = this.#answers.get(request.sig);
      // A request's text goes to disk with its answer, so only the process that ran it can vouch for it.
      if (first === undefined && this.#ranOn.get(request.sig) === server) witness.acknowledged('a call', request, text);
      if (first !== undefined) this.count('answer given again');
      assert.equal(reply.answer.sig, first ?? reply.answer.sig, 'twice: one request has two answers');
      this.#answers.set(request.sig, reply.answer.sig);
      return reply;
    } catch (error) {
      // The network may drop this reply, and must not hide a fault with it.
      if (!HONEST_FAILURES.includes(error.code)) this.#violation ??= error;
      throw error;
    }
  }

  async #work({ request, text }, life: Life) {
    try {
      assert(!this.#ranOn.has(request.sig), `twice: "${text}" ran again`);
      this.#ranOn.set(request.sig, life);
      this.#bob.witness.acknowledged('the start of a call', request);
    } catch (error) {
      this.#violation ??= error;
    }
    await this.agenda.wait(`work on ${text}`, life);
    return { text: `answer to ${text}` };
  }
}

/** Plays one seed and returns its steps. What it throws says how to play the seed again. */
export async function simulate(seed: number, tally: Tally = {}): Promise<string[]> {
  // Snapshots and a caller's checkpoints do not go through the Disk interface.
  const folder = mkdtempSync(join(tmpdir(), 'vacant-faults-'));
  const simulation = new Simulation(seed, folder, tally);
  // A call's latency is logged, so real time would change the length of lines.
  performance.now = simulation.clock;
  try {
    await simulation.play();
    return simulation.trace;
  } catch (cause) {
    const replay = `Replay it: npm run faults -- --seed ${seed}`;
    const message = `Seed ${seed} failed at step ${simulation.trace.length}: ${cause.message}\n${replay}`;
    throw Object.assign(new Error(message, { cause }), { trace: simulation.trace });
  } finally {
    Reflect.deleteProperty(performance, 'now');
    rmSync(folder, { recursive: true });
  }
}
