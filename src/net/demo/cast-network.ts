import type { CallAnswered, CallRequested, VacantId } from '../../engine/events.ts';
import { signEvent } from '../../engine/format/event-signature.ts';
import type { Actor } from '../../engine/simulator/actor.ts';
import type { Callee, Delivered } from '../../engine/simulator/carry-calls.ts';
import type { Call, Work } from '../../engine/simulator/script.ts';
import type { Vacant } from '../../engine/state.ts';
import type { Signer } from '../../log/crypto.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { a2aTransport } from '../a2a/a2a-client.ts';
import { type A2aServer, startA2aServer } from '../a2a/a2a-server.ts';
import type { Answered, AnswerIntent } from '../calls/call-book.ts';
import { CallHandler } from '../calls/call-handler.ts';
import { deliver } from '../calls/deliver.ts';

/** Each takes a port and some sockets. Past this, the one that was idle longest stops until it is next called. */
const MAX_SERVERS = 1500;

export interface Cast {
  signerOf(actor: Actor): Signer;
  vacantOf(actor: Actor): Vacant;
}

/** A call that the script has made and that has not come back yet. */
interface Pending {
  callee: Callee;
  latency_ms: number;
  /** The event in the log, and its signed copy for the wire. */
  logged?: CallAnswered;
  answered?: Answered;
  /** The handler would report a fault as a failed answer, but it is the script's to deal with. */
  fault?: { error: unknown };
}

/**
 * Serves a simulated cast on loopback, each member behind the handler and server of `vacant serve`. The handlers get
 * the simulator's clock and log, so the network leaves no trace in the events.
 */
export class CastNetwork {
  /** Calls that went over HTTP and came back verified. */
  calls = 0;
  readonly #cast: Cast;
  readonly #signers = new Map<VacantId, Signer>();
  readonly #servers = new Map<VacantId, A2aServer>();
  /** By `by` and `seq` of the request. */
  readonly #pending = new Map<string, Pending>();

  constructor(cast: Cast) {
    this.#cast = cast;
  }

  async deliver({ from, to, text = '' }: Call, request: CallRequested, callee: Callee): Promise<Delivered> {
    const { url } = await this.#serverOf(to);
    const pending: Pending = { callee, latency_ms: 0 };
    this.#pending.set(keyOf(request), pending);
    try {
      // A log under `sign: seals` holds no signatures, but the wire always does.
      const received = await deliver(a2aTransport(url), signEvent(request, this.#signerOf(from)), text);
      this.calls++;
      return { answer: pending.logged!, text: received.text };
    } catch (error) {
      throw pending.fault === undefined ? error : pending.fault.error;
    } finally {
      this.#pending.delete(keyOf(request));
    }
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#servers.values(), (server) => server.close()));
  }

  #signerOf(actor: Actor): Signer {
    if (!this.#signers.has(actor.id)) this.#signers.set(actor.id, this.#cast.signerOf(actor));
    return this.#signers.get(actor.id)!;
  }

  async #serverOf(actor: Actor): Promise<A2aServer> {
    const server = this.#servers.get(actor.id) ?? (await this.#start(actor));
    this.#servers.delete(actor.id);
    this.#servers.set(actor.id, server);
    if (this.#servers.size > MAX_SERVERS) {
      const [id, idlest] = this.#servers.entries().next().value!;
      this.#servers.delete(id);
      await idlest.close();
    }
    return server;
  }

  #start(actor: Actor): Promise<A2aServer> {
    const signer = this.#signerOf(actor);
    const handler = new CallHandler({
      book: {
        id: actor.id,
        // One log holds both sides, so the request is in it already.
        admit: async (request) => this.#find(request).answered,
        answer: async (intent, text) => this.#answer(intent, text, signer),
      },
      // The script decides what each answer ran on, whichever substrate was asked for.
      substrate: (request) => ({ name: 'script', paid: false, answer: () => work(this.#find(request)) }),
    });
    return startA2aServer({ handler, signer, vacant: () => this.#cast.vacantOf(actor) });
  }

  #answer(
    { call, substrate, outcome, self_score, content_sha256 }: AnswerIntent,
    text: string,
    signer: Signer,
  ): Answered {
    const pending = this.#find(call);
    try {
      if (pending.fault !== undefined) throw pending.fault.error;
      const { latency_ms } = pending;
      const answer = pending.callee.answer({
        substrate,
        outcome,
        self_score,
        latency_ms,
        text: content_sha256 && text,
      });
      pending.logged = answer;
      pending.answered = { answer: signEvent({ ...answer, call }, signer), text };
      return pending.answered;
    } catch (error) {
      pending.fault = { error };
      throw error;
    }
  }

  #find(request: { by: VacantId; seq: number }): Pending {
    const pending = this.#pending.get(keyOf(request));
    if (pending !== undefined) return pending;
    throw new VacantError('not_in_script', 'This vacant is part of a simulated run, and takes only its calls.');
  }
}

async function work(pending: Pending): Promise<Work> {
  try {
    const done = await pending.callee.work();
    pending.latency_ms = done.latency_ms;
    return done;
  } catch (error) {
    pending.fault = { error };
    throw error;
  }
}

function keyOf({ by, seq }: { by: VacantId; seq: number }): string {
  return `${seq} ${by}`;
}
