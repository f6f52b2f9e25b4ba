import type { Intent } from '../../engine/commands.ts';
import type { CallAnswered, CallRequested, Citation, VacantId } from '../../engine/events.ts';
import { RefusedError } from '../../engine/refusal.ts';
import type { SignedCheckpoint } from '../../log/checkpoint.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Growth } from '../../store/growth-prover.ts';
import type { Logbook, Signed } from '../../store/logbook.ts';

export type AnswerIntent = Extract<Intent, { type: 'answer' }>;

/** What goes back to a caller. */
export interface Answered {
  answer: Signed<CallAnswered>;
  /** Empty for an answer without content. */
  text: string;
  /** A seal of the callee's log that covers the answer. */
  checkpoint?: SignedCheckpoint;
  /** That this seal's log begins with the one that the caller saw last. */
  growth?: Growth;
}

/** Where a callee's events go. Each step is under the rules, and resolves once it is durable. */
export interface CallBook {
  readonly id: VacantId;
  /** Records a verified request. For one that was answered before, gives that answer instead. */
  admit(request: Signed<CallRequested>, text: string): Promise<Answered | undefined>;
  answer(intent: AnswerIntent, text: string): Promise<Answered>;
  proveGrowth?(older: number, newer: number): Growth;
}

/** Runs a step, and once more if it was refused for want of knowing the other vacant's descent. */
export type WithKin = <Result>(other: VacantId, step: () => Promise<Result>) => Promise<Result>;

export function callBookOf(logbook: Logbook, withKin: WithKin = (_, step) => step()): CallBook {
  return {
    id: logbook.id,
    proveGrowth: (older, newer) => logbook.proveGrowth(older, newer),

    async admit(request, text) {
      try {
        await withKin(request.by, () => logbook.receive(request, { verified: true }));
      } catch (error) {
        if (error instanceof RefusedError && error.code === 'nonce_used') return earlierAnswer(logbook, request, error);
        throw error;
      }
      if (request.content_sha256 !== undefined) logbook.content.add(request.content_sha256, text);
      return undefined;
    },

    async answer(intent, text) {
      if (intent.content_sha256 !== undefined) logbook.content.add(intent.content_sha256, text);
      const [[answer]] = await Promise.all([logbook.execute(intent), logbook.content.flush()]);
      return { answer: answer as Signed<CallAnswered>, text, checkpoint: logbook.checkpoint };
    },
  };
}

async function earlierAnswer(
  logbook: Logbook,
  request: Signed<CallRequested>,
  conflict: RefusedError,
): Promise<Answered> {
  for (const event of logbook.eventsHolding(`"nonce":${JSON.stringify(request.nonce)},`)) {
    if (event.type !== 'call.requested' || event.by !== request.by || event.to !== logbook.id) continue;
    if (event.sig !== request.sig) throw conflict;
    break;
  }
  const isOpen = logbook.state.vacants.get(request.by)?.openCalls.some(({ seq }) => seq === request.seq);
  const answer = isOpen ? undefined : findAnswer(logbook, request);
  if (answer === undefined) {
    const message = 'Outcome unknown: the call was taken, but no answer was recorded. It will not be run again.';
    throw new VacantError('outcome_unknown', message);
  }
  const text = answer.content_sha256 === undefined ? '' : await logbook.content.getDurable(answer.content_sha256);
  if (text !== undefined) return { answer, text, checkpoint: await logbook.seal() };
  throw new VacantError(
    'answer_lost',
    'The call was answered, but the text is no longer stored. It will not be run again.',
  );
}

export function findAnswer(logbook: Logbook, { by, seq }: Citation): Signed<CallAnswered> | undefined {
  for (const event of logbook.eventsHolding(`"call":{"by":"${by}","seq":${seq},`)) {
    if (event.type === 'call.answered') return event;
  }
  return undefined;
}
