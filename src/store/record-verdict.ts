import { randomUUID } from 'node:crypto';
import type { CallAnswered, CallRequested, ReviewGiven, ReviewScores } from '../engine/events.ts';
import { cite } from '../engine/format/event-signature.ts';
import { MINUTE_MS } from '../engine/time.ts';
import { ensureIdentity, ensureOperator } from './create-identity.ts';
import { withLogbook } from './home.ts';
import type { Logbook, LogbookOptions, Signed } from './logbook.ts';
import { fastestCrypto } from './native-crypto.ts';

export interface Verdict {
  /** The name of the agent's vacant, which is made on first use. */
  agent: string;
  /** `null` if it is not known. The review goes to the substrate `model:<name>`. */
  model: string | null;
  /** Hex digests of what was asked and of what came of it. */
  task_sha256?: string;
  result_sha256?: string;
  scores: ReviewScores;
}

export interface RecordedVerdict {
  request: Signed<CallRequested>;
  answer: Signed<CallAnswered>;
  review: Signed<ReviewGiven>;
}

const CAPABILITY = 'capability/code';
const MAX_MODEL_LENGTH = 190;

/** Logs work that a check has judged: the operator's call, the agent's answer, and a ground-truth review of it. */
export async function recordVerdict(
  home: string,
  verdict: Verdict,
  options?: LogbookOptions,
): Promise<RecordedVerdict> {
  const operator = await ensureOperator(home);
  const agent = await ensureIdentity(home, verdict.agent, { capabilities: [CAPABILITY], substrates: ['model'] });
  return withLogbook(
    operator,
    (caller) => withLogbook(agent, (callee) => record(caller, callee, verdict), options),
    options,
  );
}

async function record(caller: Logbook, callee: Logbook, verdict: Verdict): Promise<RecordedVerdict> {
  const crypto = fastestCrypto();
  const [request] = (await caller.execute({
    type: 'call',
    to: callee.id,
    capability: CAPABILITY,
    nonce: randomUUID(),
    expires_at: caller.now() + 5 * MINUTE_MS,
    content_sha256: verdict.task_sha256,
  })) as [Signed<CallRequested>];
  await callee.receive(request);
  const [answer] = (await callee.execute({
    type: 'answer',
    call: cite(request, crypto),
    substrate: `model:${(verdict.model || 'unknown').slice(0, MAX_MODEL_LENGTH)}`,
    outcome: 'ok',
    content_sha256: verdict.result_sha256,
  })) as [Signed<CallAnswered>];
  await caller.receive(answer);
  const { scores } = verdict;
  const [review] = await caller.execute({
    type: 'review',
    answer: cite(answer, crypto),
    source: 'ground_truth',
    scores,
  });
  return { request, answer, review: review as Signed<ReviewGiven> };
}
