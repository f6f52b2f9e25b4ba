import type { CallAnswered, CallRequested, Citation } from '../events.ts';
import { type Refusal, refuse } from '../refusal.ts';
import { type Answer, counterpart, enrol, type State, type Vacant } from '../state.ts';
import { findBySeq, insertBySeq, removeBySeq } from './by-seq.ts';
import { checkReach } from './closed-children.ts';
import { checkAwake, isAwake } from './lifecycle.ts';
import { acceptsSubstrate, isName } from './names.ts';

export function isScore(value: number | undefined): boolean {
  return value === undefined || (typeof value === 'number' && value >= 0 && value <= 1);
}

export function checkRequest(state: State, caller: Vacant, event: CallRequested): Refusal | undefined {
  if (event.serves !== undefined && !isWaitingFor(state, event.serves, caller)) {
    return refuse('no_open_call', caller.label);
  }
  return checkAwake(caller) ?? checkDelivery(state, caller, event, event.at);
}

/** The callee's side of a request, judged at the time when it arrives. */
export function checkDelivery(state: State, caller: Vacant, event: CallRequested, at: number): Refusal | undefined {
  const callee = counterpart(state, event.to);
  if (callee === undefined) return refuse('unknown_vacant', event.to);
  if (callee.id === caller.id) return refuse('self_call', caller.label);
  if (!isName(event.nonce) || !isName(event.capability)) return refuse('bad_name', caller.label);
  if (!Number.isSafeInteger(event.expires_at)) return refuse('bad_time', caller.label);
  if (event.expires_at < at) return refuse('expired', caller.label);
  return checkReach(state, caller, callee) ?? (callee.foreign ? undefined : checkOffer(callee, event));
}

function checkOffer(callee: Vacant, { capability, substrate }: CallRequested): Refusal | undefined {
  if (!isAwake(callee)) return refuse('not_taking_calls', callee.label);
  if (!callee.profile.capabilities.includes(capability)) {
    return refuse('capability_not_offered', `${callee.label}, asked for ${capability}`);
  }
  return substrate === undefined ? undefined : checkSubstrate(callee, substrate);
}

function checkSubstrate(vacant: Vacant, substrate: string): Refusal | undefined {
  if (!isName(substrate)) return refuse('bad_name', vacant.label);
  if (vacant.foreign || acceptsSubstrate(vacant.profile.substrates, substrate)) return undefined;
  return refuse('substrate_not_accepted', `${vacant.label}, asked for ${substrate}`);
}

function isWaitingFor(state: State, call: Citation, callee: Vacant): boolean {
  const caller = state.vacants.get(call.by);
  return caller !== undefined && findBySeq(caller.openCalls, call.seq)?.to === callee.id;
}

export function applyRequest(state: State, caller: Vacant, event: CallRequested): void {
  insertBySeq(caller.openCalls, { seq: event.seq, to: enrol(state, event.to).id });
}

export function checkAnswer(state: State, callee: Vacant, event: CallAnswered): Refusal | undefined {
  if (!isWaitingFor(state, event.call, callee)) return refuse('no_open_call', callee.label);
  if (!isScore(event.self_score)) return refuse('bad_score', callee.label);
  return checkSubstrate(callee, event.substrate);
}

export function applyAnswer(state: State, callee: Vacant, event: CallAnswered): void {
  const caller = enrol(state, event.call.by);
  removeBySeq(caller.openCalls, event.call.seq);
  const answer: Answer = {
    seq: event.seq,
    // The state's own strings, so that a replayed log does not keep a copy of them for every answer.
    caller: caller.id,
    substrate: callee.profile.substrates[0] === event.substrate ? callee.profile.substrates[0] : event.substrate,
    callerReports: 0,
  };
  if (event.self_score !== undefined) answer.selfScore = event.self_score;
  insertBySeq(callee.answers, answer);
}
