import type { Entry, VacantEvent } from './events.ts';
import { applyBirth, applyConsent } from './rules/births.ts';
import { applyAnswer, applyRequest } from './rules/calls.ts';
import { applyApproval, applyGraduation } from './rules/closed-children.ts';
import { applyGateStep } from './rules/gate-run.ts';
import { applyImportedUser } from './rules/imports.ts';
import { applyHalo, applyHeartbeat, applyRevival, applySinking, applyWithdrawal } from './rules/lifecycle.ts';
import { checkReceived, noteReceived } from './rules/received.ts';
import { applyAttestation, applyReport } from './rules/reports.ts';
import { enrol, type State, type Vacant } from './state.ts';

/**
 * The one reducer, written as a recipe: it changes the state that it is given. `reduce` is the immutable form.
 * Returns the event's author, or `undefined` for a received event that has no effect.
 */
export function evolve(state: State, entry: Entry): Vacant | undefined {
  if (entry.type !== 'received') return applyEvent(state, entry);
  if (checkReceived(state, entry) !== undefined) return undefined;
  noteReceived(state, entry);
  return applyEvent(state, entry.event);
}

function applyEvent(state: State, event: VacantEvent): Vacant {
  const { type, by, seq, at } = event;
  const author = enrol(state, by);
  // Received events can arrive in any order.
  if (seq >= author.nextSeq) {
    author.nextSeq = seq + 1;
    author.lastAt = at;
  }
  switch (type) {
    case 'heartbeat':
      applyHeartbeat(state.rules, author, event);
      break;
    case 'call.requested':
      applyRequest(state, author, event);
      break;
    case 'call.answered':
      applyAnswer(state, author, event);
      break;
    case 'review.given':
    case 'adoption.reported':
    case 'style.observed':
      applyReport(state, author, event);
      break;
    case 'attestation.given':
      applyAttestation(state, author, event);
      break;
    case 'vacant.born':
      applyBirth(state, author, event);
      break;
    case 'halo.published':
      applyHalo(author, event);
      break;
    case 'halo.withdrawn':
      applyWithdrawal(author, event);
      break;
    case 'spawn.consented':
      applyConsent(state, author, event);
      break;
    case 'graduation.approved':
      applyApproval(state, author, event);
      break;
    case 'vacant.graduated':
      applyGraduation(state, author, event);
      break;
    case 'vacant.hibernated':
      author.hibernatedAt = at;
      break;
    case 'vacant.revived':
      applyRevival(author);
      break;
    case 'vacant.sunk':
      applySinking(author, at);
      break;
    case 'gate.opened':
    case 'gate.attempted':
    case 'gate.failed':
    case 'gate.applied':
    case 'gate.decided':
    case 'gate.undone':
      applyGateStep(author, event);
      break;
    case 'user.imported':
      applyImportedUser(state, author, event);
      break;
    case 'rating.imported':
      break;
    default:
      event satisfies never;
  }
  return author;
}
