import type { RatingImported, UserImported } from '../events.ts';
import { type Refusal, refuse } from '../refusal.ts';
import type { State, Vacant } from '../state.ts';
import { isName } from './names.ts';

// Nobody signed these events, so they count only in a log whose header says that it is imported.

export function checkImportedUser(state: State, { by, seq, label }: UserImported): Refusal | undefined {
  if (!state.imported) return refuse('not_imported', label);
  if (state.vacants.has(by)) return refuse('key_in_use', label);
  if (!isName(label)) return refuse('bad_name', by);
  if (state.labels.has(label)) return refuse('label_in_use', label);
  return seq === 0 ? undefined : refuse('seq_gap', label);
}

export function applyImportedUser(state: State, user: Vacant, { label }: UserImported): void {
  user.label = label;
  state.labels.set(label, user.id);
}

export function checkImportedRating(
  state: State,
  rater: Vacant,
  { subject, score }: RatingImported,
): Refusal | undefined {
  if (!state.imported) return refuse('not_imported', rater.label);
  if (subject === rater.id) return refuse('self_review', rater.label);
  if (!state.vacants.has(subject)) return refuse('unknown_vacant', subject);
  return score >= 0 && score <= 1 ? undefined : refuse('bad_score', rater.label);
}
