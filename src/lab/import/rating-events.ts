import type { RatingImported, UserImported, VacantId } from '../../engine/events.ts';
import { utf8 } from '../../log/bytes.ts';
import { toDidKey } from '../../log/did-key.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import type { Ratings } from './ratings.ts';

/** An id for each name. It is a hash in the place of a public key, so nobody can sign as an imported user. */
export function userIds(names: readonly string[]): VacantId[] {
  const crypto = fastestCrypto();
  return names.map((name) => toDidKey(crypto.sha256(utf8(`vacant-imported-user-v1\n${name}`))));
}

/** Gives a function that emits one row's events: a user comes in just before their first rating. Call it in order. */
export function ratingEvents(
  { names, rater, rated, score, at }: Ratings,
  ids: readonly VacantId[],
  emit: (event: UserImported | RatingImported) => void,
): (row: number) => void {
  const nextSeq = new Int32Array(names.length);
  function meet(user: number, time: number): VacantId {
    const by = ids[user]!;
    if (nextSeq[user] === 0) emit({ type: 'user.imported', by, seq: nextSeq[user]++, at: time, label: names[user]! });
    return by;
  }
  return (row) => {
    const time = at[row]!;
    const by = meet(rater[row]!, time);
    const subject = meet(rated[row]!, time);
    emit({ type: 'rating.imported', by, seq: nextSeq[rater[row]!]!++, at: time, subject, score: score[row]! });
  };
}
