import type { CallRequested, Received, VacantBorn } from '../events.ts';
import { type Refusal, refuse } from '../refusal.ts';
import { counterpart, dealingsOf, enrol, type State, type Vacant } from '../state.ts';
import { checkBirthForm, checkConsentsGiven } from './births.ts';
import { findBySeq } from './by-seq.ts';
import { checkAnswer, checkDelivery } from './calls.ts';
import { isInTree } from './closed-children.ts';
import { checkNonce, noteNonce } from './nonces.ts';
import { checkAttestation, checkReport } from './reports.ts';

export function checkWrapping(state: State, { at, event }: Received): Refusal | undefined {
  if (state.owner === null || state.owner === event.by) return refuse('not_a_live_log', event.by);
  return Number.isSafeInteger(at) && at >= 0 ? undefined : refuse('bad_time', event.by);
}

/**
 * Whether another vacant's event fits what this log knows. Its signature makes it valid in the log either way, but one
 * that does not fit, such as a second copy of a review, has no effect.
 */
export function checkReceived(state: State, { at, event }: Received): Refusal | undefined {
  const author = counterpart(state, event.by)!;
  if (
    author.sunkAt !== null &&
    event.type !== 'heartbeat' &&
    (event.at > author.sunkAt || event.seq >= author.nextSeq)
  ) {
    return refuse('sunk', author.label);
  }
  switch (event.type) {
    case 'vacant.born':
      return checkReceivedBirth(state, author, event);
    case 'halo.published':
    case 'halo.withdrawn':
      return event.version > author.haloVersion ? undefined : refuse('bad_halo', author.label);
    case 'call.requested':
      return checkReceivedRequest(state, author, event, at);
    case 'call.answered':
      if (findBySeq(author.answers, event.seq) !== undefined) return refuse('seq_gap', author.label);
      return checkAnswer(state, author, event);
    case 'review.given':
    case 'adoption.reported':
    case 'style.observed':
      return checkReport(state, author, event);
    case 'attestation.given':
      return checkAttestation(state, author, event);
    case 'spawn.consented':
    case 'graduation.approved': {
      // A child may need these after later events of their author have arrived.
      const { dealings } = author;
      const held = dealings?.consents.has(event.seq) || dealings?.approvals.has(event.seq);
      const spent = event.type === 'spawn.consented' && state.vacants.get(event.child)?.parents.includes(event.by);
      return held || spent ? refuse('seq_gap', author.label) : undefined;
    }
    // Changes of state are ordered only among themselves, so a later review that arrives first cannot hide one.
    case 'vacant.hibernated':
    case 'vacant.revived':
      if (author.sunkAt !== null) return refuse('sunk', author.label);
      return event.seq > (author.dealings?.dormancySeq ?? -1) ? undefined : refuse('seq_gap', author.label);
    case 'vacant.graduated':
      return author.closed ? undefined : refuse('not_closed_child', author.label);
    case 'vacant.sunk':
      return author.sunkAt === null ? undefined : refuse('sunk', author.label);
    case 'user.imported':
    case 'rating.imported':
      return refuse('not_imported', author.label);
    default:
      return event.seq >= author.nextSeq ? undefined : refuse('seq_gap', author.label);
  }
}

/** What a log remembers about an event only because it was received. */
export function noteReceived(state: State, entry: Received): void {
  const { type, by, seq } = entry.event;
  if (type === 'call.requested') noteNonce(state, entry);
  if (type === 'vacant.hibernated' || type === 'vacant.revived') dealingsOf(enrol(state, by)).dormancySeq = seq;
}

function checkReceivedBirth(state: State, child: Vacant, event: VacantBorn): Refusal | undefined {
  if (child.profile.substrates.length > 0) return refuse('key_in_use', event.by);
  // Strangers can sign in any order, so a key may already have descendants when its birth arrives.
  const isOwnAncestor = event.birth?.consents.some(({ by }) => isInTree(state, child.id, counterpart(state, by)!));
  return isOwnAncestor ? refuse('key_in_use', event.by) : (checkBirthForm(event) ?? checkConsentsGiven(state, event));
}

function checkReceivedRequest(state: State, caller: Vacant, event: CallRequested, at: number): Refusal | undefined {
  const isForOwner = event.to === state.owner;
  return (
    (isForOwner ? checkNonce(state.nonces, caller, event, at) : undefined) ??
    (findBySeq(caller.openCalls, event.seq) === undefined ? undefined : refuse('seq_gap', caller.label)) ??
    // A call between two others is evidence for a review, however late it is shown.
    checkDelivery(state, caller, event, isForOwner ? at : event.at)
  );
}
