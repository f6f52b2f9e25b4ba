import { checkAuthored, checkFirstEvent, checkTurn } from './check.ts';
import { type Command, type CommandOf, NOTHING_MEASURED, type Readings } from './commands.ts';
import type {
  CallAnswered,
  CallRequested,
  GraduationApproved,
  HaloPublished,
  SpawnConsented,
  VacantBorn,
  VacantEvent,
  VacantRevived,
} from './events.ts';
import { type Refusal, refuse } from './refusal.ts';
import { checkCandidate } from './rules/closed-children.ts';
import { checkAwake, checkHaloContent, checkRevival, statusAt } from './rules/lifecycle.ts';
import type { State, Vacant } from './state.ts';

export type Decision = VacantEvent[] | Refusal;

/** The events that a command gives rise to, or the reason why it cannot. Changes nothing. */
export function decide(state: State, command: Command, readings: Readings = NOTHING_MEASURED): Decision {
  const { type, by } = command;
  if (type === 'create') return decideCreation(state, command);
  const author = state.vacants.get(by);
  if (author === undefined) return refuse('unknown_vacant', by);
  if (author.foreign) return refuse('not_log_owner', author.label);
  if (type === 'heartbeat') return decideHeartbeat(state, author, command.at, readings);
  if (type === 'spawn') return decideSpawn(state, author, command);
  if (type === 'graduate') return decideGraduation(state, author, command, readings);
  const event = eventFor(author, command, readings);
  return checkAuthored(state, author, event) ?? [event];
}

type SingleEventCommand = Exclude<Command, { type: 'create' | 'heartbeat' | 'spawn' | 'graduate' }>;

function eventFor(author: Vacant, command: SingleEventCommand, readings: Readings): Exclude<VacantEvent, VacantBorn> {
  const { id: by, nextSeq: seq } = author;
  const { type, at } = command;
  switch (type) {
    case 'call':
      return requestFor(author, command);
    case 'answer':
      return answerFor(author, command);
    case 'review':
      return {
        type: 'review.given',
        by,
        seq,
        at,
        answer: command.answer,
        source: command.source,
        scores: command.scores,
      };
    case 'adopt':
      return { type: 'adoption.reported', by, seq, at, answer: command.answer, adopted: command.adopted };
    case 'observe_style':
      return { type: 'style.observed', by, seq, at, answer: command.answer, features: command.features };
    case 'attest':
      return { type: 'attestation.given', by, seq, at, subject: command.subject };
    case 'publish':
      return haloFor(author, seq, command);
    case 'unpublish':
      return { type: 'halo.withdrawn', by, seq, at, version: author.haloVersion + 1 };
    case 'hibernate':
      return { type: 'vacant.hibernated', by, seq, at };
    case 'revive':
      return { type: 'vacant.revived', by, seq, at, drift: readings.drift(by) };
    case 'sink':
      return { type: 'vacant.sunk', by, seq, at };
    default:
      throw new TypeError(`There is no command of type ${JSON.stringify(type satisfies never)}`);
  }
}

function requestFor({ id: by, nextSeq: seq }: Vacant, command: CommandOf<'call'>): CallRequested {
  const { at, to, capability, nonce, expires_at } = command;
  const event: CallRequested = { type: 'call.requested', by, seq, at, to, capability, nonce, expires_at };
  if (command.content_sha256 !== undefined) event.content_sha256 = command.content_sha256;
  if (command.substrate !== undefined) event.substrate = command.substrate;
  if (command.serves !== undefined) event.serves = command.serves;
  return event;
}

function answerFor({ id: by, nextSeq: seq }: Vacant, command: CommandOf<'answer'>): CallAnswered {
  const { at, call, substrate, outcome } = command;
  const event: CallAnswered = { type: 'call.answered', by, seq, at, call, substrate, outcome };
  if (command.content_sha256 !== undefined) event.content_sha256 = command.content_sha256;
  if (command.self_score !== undefined) event.self_score = command.self_score;
  return event;
}

function haloFor(author: Vacant, seq: number, command: CommandOf<'publish' | 'graduate'>): HaloPublished {
  const { at, capability_text, endpoint } = command;
  const { capabilities, substrates } = author.profile;
  const version = author.haloVersion + 1;
  const event: HaloPublished = {
    type: 'halo.published',
    by: author.id,
    seq,
    at,
    version,
    capabilities,
    capability_text,
    substrates,
  };
  if (endpoint !== undefined) event.endpoint = endpoint;
  return event;
}

function decideCreation(state: State, { by, at, label, profile, controller }: CommandOf<'create'>): Decision {
  if (state.owner !== null && state.owner !== by) return refuse('not_log_owner', by);
  const event: VacantBorn = { type: 'vacant.born', by, seq: 0, at, label, profile };
  if (controller !== undefined) event.controller = controller;
  return checkFirstEvent(state, event) ?? [event];
}

function decideHeartbeat(state: State, author: Vacant, at: number, readings: Readings): Decision {
  const { id: by, nextSeq: seq } = author;
  const beat: VacantEvent = { type: 'heartbeat', by, seq, at, liveness: author.sunkAt === null, key_in_custody: true };
  const refusal = checkAuthored(state, author, beat);
  if (refusal !== undefined) return refusal;
  if (author.hibernatedAt === null || statusAt(author, at, state.rules) !== 'STALE') return [beat];
  const revival: VacantRevived = { type: 'vacant.revived', by, seq: seq + 1, at, drift: readings.drift(by) };
  return checkRevival(state.rules, author, revival, 1) === undefined ? [beat, revival] : [beat];
}

function decideSpawn(state: State, author: Vacant, command: CommandOf<'spawn'>): Decision {
  const { at, child, label, path, profile, coparent } = command;
  const consents: SpawnConsented[] = [];
  for (const id of coparent === undefined ? [author.id] : [author.id, coparent]) {
    const parent = state.vacants.get(id);
    if (parent === undefined) return refuse('unknown_vacant', id);
    const consent: SpawnConsented = { type: 'spawn.consented', by: id, seq: parent.nextSeq, at, child, path, profile };
    const refusal = checkAuthored(state, parent, consent);
    if (refusal !== undefined) return refusal;
    consents.push(consent);
  }
  const birth = { path, consents: consents.map(({ by, seq }) => ({ by, seq })) };
  const born: VacantBorn = { type: 'vacant.born', by: child, seq: 0, at, label, profile, birth };
  return checkFirstEvent(state, born) ?? [...consents, born];
}

function decideGraduation(state: State, parent: Vacant, command: CommandOf<'graduate'>, readings: Readings): Decision {
  const { at } = command;
  const child = state.vacants.get(command.child);
  if (child === undefined) return refuse('unknown_vacant', command.child);
  const unfit =
    checkTurn(state, parent, at, false) ??
    checkCandidate(state, parent, child.id, at) ??
    checkTurn(state, child, at, false) ??
    checkAwake(child);
  if (unfit !== undefined) return unfit;

  const timing_signal = readings.timingSignal(parent.id, child.id);
  const style_signal = readings.styleSignal(parent.id, child.id);
  if (timing_signal === null || style_signal === null) return refuse('signals_not_measured', child.label);
  const approval = { by: parent.id, seq: parent.nextSeq };
  const approved: GraduationApproved = {
    type: 'graduation.approved',
    ...approval,
    at,
    child: child.id,
    timing_signal,
    style_signal,
  };
  const graduated: VacantEvent = { type: 'vacant.graduated', by: child.id, seq: child.nextSeq, at, approval };
  const halo = haloFor(child, child.nextSeq + 1, command);
  return checkAuthored(state, parent, approved) ?? checkHaloContent(child, halo) ?? [approved, graduated, halo];
}
