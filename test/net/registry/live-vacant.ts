import { randomBytes } from 'node:crypto';
import { makeProfile } from '../../../src/engine/digest.ts';
import { cite, signEvent } from '../../../src/engine/format/event-signature.ts';
import { fastestCrypto } from '../../../src/store/native-crypto.ts';

/** A key that signs whatever it is told to, with no rules in the way. */
export function liveVacant(capability = 'capability/echo') {
  const signer = fastestCrypto().signer(randomBytes(32));
  let seq = 0;
  const sign = (fields) => signEvent({ by: signer.id, seq: seq++, at: Date.now(), ...fields }, signer);
  const born = sign({ type: 'vacant.born', label: 'someone', profile: makeProfile({ capabilities: [capability] }) });
  const content = { capabilities: [capability], capability_text: 'Echoes', substrates: ['mock'] };
  const halo = (version, fields = {}) => sign({ type: 'halo.published', version, ...content, ...fields });
  return { id: signer.id, sign, born, halo };
}

export function reviewedCall(caller, callee, at = Date.now()) {
  const call = { to: callee.id, capability: 'capability/echo', nonce: randomBytes(8).toString('hex') };
  const request = caller.sign({ type: 'call.requested', at, expires_at: at + 1000, ...call });
  const answered = { call: cite(request, fastestCrypto()), substrate: 'mock', outcome: 'ok' };
  const answer = callee.sign({ type: 'call.answered', at, ...answered });
  const verdict = { answer: cite(answer, fastestCrypto()), source: 'caller_review', scores: { factual: 1 } };
  return [request, answer, caller.sign({ type: 'review.given', ...verdict })];
}
