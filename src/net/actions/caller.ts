import { randomUUID } from 'node:crypto';
import type { CallAnswered, CallRequested, VacantId } from '../../engine/events.ts';
import { cite } from '../../engine/format/event-signature.ts';
import { RefusedError } from '../../engine/refusal.ts';
import type { SignedCheckpoint } from '../../log/checkpoint.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { styleOf } from '../../projections/style/features.ts';
import { contentDigest } from '../../store/content-store.ts';
import { actingIdentity } from '../../store/create-identity.ts';
import { findIdentity, type Identity, openLogbook, resolveId, withLogbook } from '../../store/home.ts';
import {
  judgeGrowth,
  keepCheckpoint,
  keepProofOfRewriting,
  lastCheckpoint,
  proofOfRewriting,
} from '../../store/kept-checkpoints.ts';
import { withKin } from '../../store/kin.ts';
import type { Logbook, Signed } from '../../store/logbook.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import { servedAt } from '../../store/whereabouts.ts';
import { a2aTransport } from '../a2a/a2a-client.ts';
import type { Answered } from '../calls/call-book.ts';
import { checkTextLength, REQUEST_LIFETIME_MS } from '../calls/call-handler.ts';
import { callId, parseCallId } from '../calls/call-id.ts';
import { type DeliveryOptions, deliver, type Transport, TransportError } from '../calls/deliver.ts';
import { type Site, withRegistry } from './site.ts';

export interface SendOptions extends DeliveryOptions {
  /** By default, where a local vacant is being served, or else the address in the callee's halo. */
  endpoint?: string;
  /** Carries the request in place of A2A over HTTP. */
  transport?: Transport;
}

export interface CallOptions extends SendOptions {
  /** The substrate that must answer. */
  substrate?: string;
  /** The request that this sub-call helps to answer: a job's `request`. */
  serves?: CallRequested;
  /** How long the request may be delivered, and its answer fetched again. Five minutes by default, an hour at most. */
  lifetime_ms?: number;
}

export interface CallResult {
  call_id: string;
  from: VacantId;
  to: VacantId;
  capability: string;
  outcome: CallAnswered['outcome'];
  response: string;
  substrate: string;
  nonce: string;
  /** The callee's, over its answer. */
  signature: string;
  /** An answer that is forged or altered throws. `false`: the callee rewrote its log, or did not prove otherwise. */
  verified: boolean;
  latency_ms: number;
}

/** A vacant's logbook, held open to make calls. Any number may be in flight. */
export class Caller {
  readonly id: VacantId;
  readonly #site: Site;
  readonly #identity: Identity;
  readonly #logbook: Logbook;
  /** The furthest checkpoint that each callee has shown. */
  readonly #checkpoints = new Map<VacantId, SignedCheckpoint>();

  constructor(site: Site, identity: Identity, logbook: Logbook = openLogbook(identity, site)) {
    this.id = identity.id;
    this.#site = site;
    this.#identity = identity;
    this.#logbook = logbook;
  }

  /** `callee` is a vacant id or a local name. The request is durable before it is sent, and the answer before this ends. */
  async call(callee: string, capability: string, text = '', options: CallOptions = {}): Promise<CallResult> {
    const { substrate, serves, lifetime_ms = REQUEST_LIFETIME_MS } = options;
    const logbook = this.#logbook;
    const to = resolveId(this.#site.home, callee);
    checkTextLength(text);
    const transport = await this.#transportTo(to, options);
    const content_sha256 = text === '' ? undefined : contentDigest(text);
    if (content_sha256 !== undefined) logbook.content.add(content_sha256, text);
    const requesting = withKin(this.#site.home, logbook, to, () =>
      logbook.execute({
        type: 'call',
        to,
        capability,
        nonce: randomUUID(),
        expires_at: logbook.now() + lifetime_ms,
        content_sha256,
        substrate,
        serves: serves && cite(serves, fastestCrypto()),
      }),
    );
    const [[request]] = await Promise.all([requesting, logbook.content.flush()]);
    return this.#send(transport, request as Signed<CallRequested>, text, options, true);
  }

  /** Sends a logged request again. The callee answers from its store, or runs the call if it never got it. */
  async resend(id: string, options: SendOptions = {}): Promise<CallResult> {
    const citation = parseCallId(this.#site.home, id);
    // Another process may have logged the request since this one last looked, and died before its sync.
    await this.#logbook.seal();
    const request = citation?.by === this.id ? this.#logbook.find(citation) : undefined;
    if (request?.type !== 'call.requested') {
      throw new VacantError('no_such_call', `${this.#identity.name} has made no call "${id}".`);
    }
    const text =
      request.content_sha256 === undefined ? '' : await this.#logbook.content.getDurable(request.content_sha256);
    if (text === undefined) throw new VacantError('content_lost', `The text of the call ${id} is no longer stored.`);
    return this.#send(await this.#transportTo(request.to, options), request, text, options, false);
  }

  close(): Promise<void> {
    return this.#logbook.close();
  }

  async #send(
    transport: Transport,
    request: Signed<CallRequested>,
    text: string,
    options: DeliveryOptions,
    isNew: boolean,
  ): Promise<CallResult> {
    const { to, capability, nonce } = request;
    const identity = this.#identity;
    const earlier = this.#checkpoints.get(to) ?? lastCheckpoint(identity, to);
    const startedAt = performance.now();
    const answered = await deliver(transport, request, text, options, earlier?.blocks).catch((error) => {
      if (!(error instanceof TransportError) || error.code === 'unreachable') throw error;
      const again = `vacant resend ${identity.name}:${request.seq}`;
      throw new VacantError(error.code, `${error.message} The call may have run: \`${again}\` asks again safely.`);
    });
    const latency_ms = Math.round(performance.now() - startedAt);
    const { answer, text: response } = answered;
    const isShown = this.#keep(answered, earlier);
    await this.#record(answer, response, isNew ? [latency_ms] : []);
    const proof = proofOfRewriting(identity, to);
    if (proof !== undefined) {
      this.#site.onWarning?.(`${to} has rewritten or cut its log. The signed proof is ${proof}.`);
    } else if (!isShown) {
      this.#site.onWarning?.(`${to} gave no valid proof that its log has only grown since its last answer.`);
    }
    const { outcome, substrate, sig: signature } = answer;
    const result = { call_id: callId(request), from: this.id, to, capability, outcome, response, substrate, nonce };
    return { ...result, signature, verified: isShown && proof === undefined, latency_ms };
  }

  /**
   * Holds an answer's checkpoint to `earlier`, which was known before the request left. Returns `false`, and keeps
   * nothing, if the callee has not shown how the two relate: the next call then asks from `earlier` again.
   */
  #keep({ answer, checkpoint, growth }: Answered, earlier: SignedCheckpoint | undefined): boolean {
    if (checkpoint === undefined) return earlier === undefined;
    const verdict = earlier && judgeGrowth(earlier, checkpoint, growth);
    if (verdict === 'unproven') return false;
    const peer = answer.by;
    if (verdict === 'rewritten')
      keepProofOfRewriting(this.#identity, peer, { earlier: earlier!, later: checkpoint, growth });
    const furthest = this.#checkpoints.get(peer);
    // Calls that were in flight together often share a seal.
    if (checkpoint.sig !== furthest?.sig) keepCheckpoint(this.#identity, peer, checkpoint);
    if (checkpoint.blocks > (furthest?.blocks ?? 0)) this.#checkpoints.set(peer, checkpoint);
    return true;
  }

  async #record(answer: Signed<CallAnswered>, text: string, latencies_ms: number[]): Promise<void> {
    const logbook = this.#logbook;
    if (answer.content_sha256 !== undefined) logbook.content.add(answer.content_sha256, text);
    const receiving = logbook.receive(answer, { verified: true }).catch((error) => {
      const held = error instanceof RefusedError ? logbook.find(answer) : undefined;
      if (held === undefined) throw error;
      if (held.sig !== answer.sig) keepProofOfRewriting(this.#identity, answer.by, { earlier: held, later: answer });
    });
    const observing =
      answer.outcome === 'ok' && text !== '' ? this.#observeStyle(answer, text, latencies_ms) : undefined;
    await Promise.all([receiving, observing, logbook.content.flush()]);
  }

  async #observeStyle(answer: Signed<CallAnswered>, text: string, latencies_ms: number[]): Promise<void> {
    const features = styleOf({ text, latencies_ms });
    try {
      await this.#logbook.execute({ type: 'observe_style', answer: cite(answer, fastestCrypto()), features });
    } catch (error) {
      // An answer that is fetched again has been observed already.
      if (!(error instanceof RefusedError)) throw error;
    }
  }

  async #transportTo(to: VacantId, { transport, endpoint }: SendOptions): Promise<Transport> {
    return transport ?? a2aTransport(endpoint ?? (await this.#addressOf(to)));
  }

  async #addressOf(id: VacantId): Promise<string> {
    const local = findIdentity(this.#site.home, id);
    const address = local
      ? (servedAt(local) ?? (await withLogbook(local, ({ owner }) => owner.halo?.endpoint)))
      : (await withRegistry(this.#site, (registry) => registry.halos({ id }))).halos[0]?.endpoint;
    if (address !== undefined) return address;
    const remedy = local
      ? `Start \`vacant serve --name ${local.name}\`, or give --endpoint`
      : 'Give --endpoint or --registry';
    throw new VacantError('no_endpoint', `No address is known for ${local?.name ?? id}. ${remedy}.`);
  }
}

/** Opens the named vacant, or else the operator, to make calls. Close it afterwards. */
export async function openCaller(site: Site, name?: string): Promise<Caller> {
  return new Caller(site, await actingIdentity(site.home, name));
}
