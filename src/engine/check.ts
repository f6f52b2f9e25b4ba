import type { Entry, VacantBorn, VacantEvent } from './events.ts';
import { type Refusal, refuse } from './refusal.ts';
import { checkConsent, checkConsentsGiven, checkNewborn } from './rules/births.ts';
import { checkAnswer, checkRequest } from './rules/calls.ts';
import { checkApproval, checkGraduation } from './rules/closed-children.ts';
import { checkGateStep } from './rules/gate-run.ts';
import { checkImportedRating, checkImportedUser } from './rules/imports.ts';
import { checkAwake, checkHalo, checkHeartbeat, checkRevival, checkWithdrawal, statusAt } from './rules/lifecycle.ts';
import { checkWrapping } from './rules/received.ts';
import { checkAttestation, checkReport } from './rules/reports.ts';
import type { State, Vacant } from './state.ts';

/** Whether this entry may come next. `decide` asks before it writes an event, and `vacant verify` after it reads one. */
export function check(state: State, entry: Entry): Refusal | undefined {
  if (entry.type === 'received') return checkWrapping(state, entry);
  if (state.owner !== null && state.owner !== entry.by) return refuse('not_log_owner', entry.by);
  if (entry.type === 'vacant.born') return checkFirstEvent(state, entry) ?? checkConsentsGiven(state, entry);
  const author = state.vacants.get(entry.by);
  if (author !== undefined) return checkAuthored(state, author, entry);
  return entry.type === 'user.imported' ? checkImportedUser(state, entry) : refuse('unknown_vacant', entry.by);
}

export function checkFirstEvent(state: State, event: VacantBorn): Refusal | undefined {
  if (state.imported) return refuse('born_in_import', event.label);
  if (!Number.isSafeInteger(event.at) || event.at < 0) return refuse('bad_time', event.label);
  return checkNewborn(state, event) ?? (event.seq === 0 ? undefined : refuse('seq_gap', event.label));
}

/** Whether the author may write anything of this type at this time. */
export function checkTurn(state: State, author: Vacant, at: number, isHeartbeat: boolean): Refusal | undefined {
  if (!Number.isSafeInteger(at) || at < author.lastAt) return refuse('bad_time', author.label);
  if (author.sunkAt === null) return undefined;
  if (statusAt(author, at, state.rules) === 'ARCHIVED') return refuse('archived', author.label);
  return isHeartbeat ? undefined : refuse('sunk', author.label);
}

export function checkAuthored(
  state: State,
  author: Vacant,
  event: Exclude<VacantEvent, VacantBorn>,
): Refusal | undefined {
  const { type, seq, at } = event;
  if (seq !== author.nextSeq) return refuse('seq_gap', `${author.label} wrote ${seq} where ${author.nextSeq} is due`);
  const outOfTurn = checkTurn(state, author, at, type === 'heartbeat');
  if (outOfTurn !== undefined) return outOfTurn;
  switch (type) {
    case 'heartbeat':
      return checkHeartbeat(author, event);
    case 'call.requested':
      return checkRequest(state, author, event);
    case 'call.answered':
      return checkAwake(author) ?? checkAnswer(state, author, event);
    case 'review.given':
    case 'adoption.reported':
    case 'style.observed':
      return checkReport(state, author, event);
    case 'attestation.given':
      return checkAttestation(state, author, event);
    case 'halo.published':
      return checkHalo(author, event);
    case 'halo.withdrawn':
      return checkWithdrawal(author, event);
    case 'spawn.consented':
      return checkConsent(state, author, event);
    case 'graduation.approved':
      return checkApproval(state, author, event);
    case 'vacant.graduated':
      return checkGraduation(state, author, event);
    case 'vacant.hibernated':
      return checkAwake(author);
    case 'vacant.revived':
      return checkRevival(state.rules, author, event);
    case 'vacant.sunk':
      return undefined;
    case 'gate.opened':
    case 'gate.attempted':
    case 'gate.failed':
    case 'gate.applied':
    case 'gate.decided':
    case 'gate.undone':
      return checkGateStep(author, event);
    case 'user.imported':
      return checkImportedUser(state, event);
    case 'rating.imported':
      return checkImportedRating(state, author, event);
  }
}
