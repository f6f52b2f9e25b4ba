import { setTimeout as sleep } from 'node:timers/promises';
import type { CallRequested } from '../../engine/events.ts';
import { cite, verifyEvent } from '../../engine/format/event-signature.ts';
import { type SignedCheckpoint, verifyCheckpoint } from '../../log/checkpoint.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Growth } from '../../store/growth-prover.ts';
import type { Signed } from '../../store/logbook.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import type { Answered } from './call-book.ts';
import { matchesDigest } from './call-handler.ts';

/** What came back, before anything is checked. */
export interface Reply {
  answer: unknown;
  text: string;
  checkpoint?: unknown;
  growth?: unknown;
}

/** One attempt to carry a request. A CallHandler's `call` is one too. */
export type Transport = (
  request: Signed<CallRequested>,
  text: string,
  since?: number,
  signal?: AbortSignal,
) => Promise<Reply>;

/** A fault after which the same request may safely be sent again. */
export class TransportError extends VacantError {}

export interface DeliveryOptions {
  /** Attempts after the first. */
  retries?: number;
  signal?: AbortSignal;
  pause?: (milliseconds: number) => Promise<unknown>;
}

const DEFAULT_RETRIES = 6;
/** An address at which nothing has ever listened is most likely wrong. */
const RETRIES_WHILE_UNREACHABLE = 2;
const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 5000;

/** Sends a request until something comes back, and accepts only the recipient's signed answer to that very request. */
export async function deliver(
  transport: Transport,
  request: Signed<CallRequested>,
  text: string,
  { retries = DEFAULT_RETRIES, signal, pause = sleep }: DeliveryOptions = {},
  since?: number,
): Promise<Answered> {
  let reached: TransportError | undefined;
  for (let attempt = 0; ; attempt++) {
    try {
      return verified(request, await transport(request, text, since, signal));
    } catch (error) {
      if (!(error instanceof TransportError)) throw error;
      if (error.code !== 'unreachable') reached = error;
      const allowed = reached === undefined ? Math.min(retries, RETRIES_WHILE_UNREACHABLE) : retries;
      if (attempt >= allowed || signal?.aborted) throw reached ?? error;
      await pause(Math.min(FIRST_PAUSE_MS * 2 ** attempt, MAX_PAUSE_MS));
    }
  }
}

function verified(request: Signed<CallRequested>, { answer, text, checkpoint, growth }: Reply): Answered {
  const crypto = fastestCrypto();
  if (!verifyEvent(answer, crypto) || answer.type !== 'call.answered') {
    throw new VacantError('bad_signature', "The answer is not a call.answered event with its author's signature.");
  }
  if (answer.by !== request.to) {
    throw new VacantError('wrong_responder', `The answer is signed by ${answer.by}, not by ${request.to}.`);
  }
  const { by, seq, sha256 } = cite(request, crypto);
  if (answer.call.by !== by || answer.call.seq !== seq || answer.call.sha256 !== sha256) {
    throw new VacantError('wrong_call', 'The answer is to another request.');
  }
  if (!matchesDigest(text, answer.content_sha256)) {
    throw new VacantError('content_mismatch', 'The text is not the one whose digest the answer signs.');
  }
  if (checkpoint === undefined) return { answer, text };
  return { answer, text, checkpoint: sealOf(answer.by, checkpoint), growth: growthIn(growth) };
}

/** Only its shape is checked here. */
function growthIn(claimed: unknown): Growth | undefined {
  const { root, hashes } = (claimed ?? {}) as Growth;
  const shaped = Array.isArray(hashes) && [root, ...hashes].every((hash) => typeof hash === 'string');
  return shaped ? { root, hashes } : undefined;
}

function sealOf(key: string, claimed: unknown): SignedCheckpoint {
  const { origin, blocks, root, sig } = (claimed ?? {}) as SignedCheckpoint;
  const shaped = [origin, root, sig].every((field) => typeof field === 'string') && Number.isSafeInteger(blocks);
  const checkpoint = { origin, blocks, root, sig };
  if (shaped && root.length === 44 && verifyCheckpoint(fastestCrypto(), key, checkpoint)) return checkpoint;
  throw new VacantError('bad_seal', `The checkpoint that came with the answer is not signed by ${key}.`);
}
