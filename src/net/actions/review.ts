import { isDeepStrictEqual } from 'node:util';
import type { Intent } from '../../engine/commands.ts';
import type { CallAnswered, ReviewScores, ReviewSource, VacantEvent, VacantId } from '../../engine/events.ts';
import { cite } from '../../engine/format/event-signature.ts';
import { RefusedError } from '../../engine/refusal.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { actingIdentity } from '../../store/create-identity.ts';
import { type Identity, listIdentities, resolveId, withLogbook } from '../../store/home.ts';
import { withKin } from '../../store/kin.ts';
import type { Logbook, Signed } from '../../store/logbook.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import { findAnswer } from '../calls/call-book.ts';
import { callId, parseCallId } from '../calls/call-id.ts';
import { type Site, withRegistry } from './site.ts';

export interface ReviewSpec {
  /** The reviewer's name. By default, the operator. */
  name?: string;
  scores?: ReviewScores;
  /** By default `caller_review` for the caller, and `peer_review` for anyone else. */
  source?: ReviewSource;
  /** Whether the caller went on to use the answer. */
  adopted?: boolean;
}

export interface Reported {
  by: VacantId;
  subject: VacantId;
  /** `null` for an attestation. */
  call_id: string | null;
  events: Signed[];
}

interface AnsweredCall {
  request: Signed;
  answer: Signed<CallAnswered>;
}

/** `target` is a call id, or a vacant, which stands for its latest answer to the reviewer or else to anyone here. */
export async function review(site: Site, target: string, spec: ReviewSpec): Promise<Reported> {
  const { scores = {}, adopted } = spec;
  const isScored = Object.values(scores).some((score) => score !== undefined);
  if (!isScored && adopted === undefined) {
    throw new VacantError('bad_score', 'Give at least one score, such as --factual 0.9, or --adopted.', 'usage');
  }
  const reviewer = await actingIdentity(site.home, spec.name);
  const { request, answer } = await findCall(site, reviewer, target);
  const isCaller = request.by === reviewer.id;
  const cited = cite(answer, fastestCrypto());
  const source = spec.source ?? (isCaller ? 'caller_review' : 'peer_review');
  const intents: Intent[] = [
    ...(isScored ? [{ type: 'review', answer: cited, source, scores } as const] : []),
    ...(adopted === undefined ? [] : [{ type: 'adopt', answer: cited, adopted } as const]),
  ];
  const write = async (logbook: Logbook): Promise<Signed[]> => {
    if (logbook.find(answer) === undefined) await logbook.learn([request, answer]);
    return withKin(site.home, logbook, answer.by, () => logbook.executeAll(intents));
  };
  const held = (logbook: Logbook): (Signed | undefined)[] =>
    intents.map((intent) => latestLike(logbook, intent, `"answer":{"by":"${answer.by}","seq":${answer.seq},`));
  const events = await report(site, reviewer, { write, held, evidence: [request, answer] });
  return { by: reviewer.id, subject: answer.by, call_id: callId(request), events };
}

/** A vouch for another vacant's honesty. */
export async function attest(site: Site, target: string, name?: string): Promise<Reported> {
  const subject = resolveId(site.home, target);
  const voucher = await actingIdentity(site.home, name);
  const write = (logbook: Logbook): Promise<Signed[]> =>
    withKin(site.home, logbook, subject, () => logbook.execute({ type: 'attest', subject }));
  const held = (logbook: Logbook): (Signed | undefined)[] => [
    latestLike(logbook, { type: 'attest', subject }, `"subject":"${subject}"`),
  ];
  const events = await report(site, voucher, { write, held, evidence: [] });
  return { by: voucher.id, subject, call_id: null, events };
}

interface Report {
  write(logbook: Logbook): Promise<Signed[]>;
  /** For each event that `write` would make, the same one from an earlier time. */
  held(logbook: Logbook): (Signed | undefined)[];
  evidence: VacantEvent[];
}

/** Logs a report and shares it. The very same report again is a refusal, unless the registry had yet to hear of it. */
async function report(site: Site, author: Identity, { write, held, evidence }: Report): Promise<Signed[]> {
  let events: Signed[];
  try {
    events = await withLogbook(author, write, site);
  } catch (error) {
    if (!(error instanceof RefusedError) || !['already_reported', 'already_attested'].includes(error.code)) throw error;
    const earlier = await withLogbook(author, held);
    if (earlier.every((event) => event !== undefined) && (await share(site, [...evidence, ...earlier])) > 0)
      return earlier;
    throw error;
  }
  await share(site, [...evidence, ...events]);
  return events;
}

function latestLike(logbook: Logbook, { type: _, ...fields }: Intent, needle: string): Signed | undefined {
  const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));
  for (const event of logbook.eventsHolding(needle)) {
    const isSame = ([name, value]: [string, unknown]): boolean =>
      isDeepStrictEqual(plain(value), Reflect.get(event, name));
    if (event.by === logbook.id && Object.entries(fields).every(isSame)) return event;
  }
  return undefined;
}

/** Resolves to how many were new to the registry. */
async function share(site: Site, events: VacantEvent[]): Promise<number> {
  try {
    return (await withRegistry(site, (registry) => registry.submit(events))).added;
  } catch (error) {
    if (!(error instanceof VacantError)) throw error;
    const message = `It is in the logbook and counts here, but the registry was not told. ${error.message}`;
    throw new VacantError('registry_not_told', `${message} The same command tells it again.`);
  }
}

async function findCall(site: Site, reviewer: Identity, target: string): Promise<AnsweredCall> {
  const call = parseCallId(site.home, target);
  const party = call?.by ?? resolveId(site.home, target);
  const others = listIdentities(site.home).filter(({ id }) => id !== reviewer.id);
  const likeliest = others.sort((a, b) => Number(b.id === party) - Number(a.id === party));
  for (const identity of [reviewer, ...likeliest]) {
    const found = await withLogbook(identity, (logbook) => {
      const answer = call === undefined ? latestAnswer(logbook, party) : findAnswer(logbook, call);
      return answer && { request: logbook.find(answer.call)!, answer };
    });
    if (found !== undefined) return found;
  }
  const what = call === undefined ? `an answer by ${target}` : `an answer to the call ${target}`;
  throw new VacantError(
    'no_such_answer',
    `No logbook here holds ${what}. \`vacant call\` prints the call_id to review.`,
  );
}

function latestAnswer(logbook: Logbook, callee: VacantId): Signed<CallAnswered> | undefined {
  const seq = logbook.state.vacants.get(callee)?.answers.at(-1)?.seq;
  return seq === undefined ? undefined : (logbook.find({ by: callee, seq }) as Signed<CallAnswered>);
}
