import { fromBase64, toBase64 } from '../../log/base64.ts';
import { toHex, utf8 } from '../../log/bytes.ts';
import type { Crypto, Signer } from '../../log/crypto.ts';
import { fromDidKey } from '../../log/did-key.ts';
import { memoize } from '../../log/memoize.ts';
import type { Hasher } from '../../log/merkle-tree.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Citation, Entry, SignMode, VacantEvent } from '../events.ts';
import { citationsOf } from './citations.ts';
import type { Fault } from './decode-line.ts';
import { LineEncoder, shapeProblem } from './line-encoder.ts';
import { EVENT } from './shapes.ts';

const DOMAIN = utf8('vacant-event-v1\n');
const SIG_LEAD = utf8(',"sig":"');
/** With 88 digits and the closing quote. */
const SIG_MEMBER_BYTES = SIG_LEAD.length + 89;

export const publicKeyOf: (id: string) => Uint8Array | undefined = memoize(1 << 17, fromDidKey);

const scratch = new LineEncoder(DOMAIN.length);
scratch.appendBytes(DOMAIN);

/** What an author signs, and what a citation's `sha256` is the digest of. Valid until the next call. */
export function signedBytes(event: VacantEvent): Uint8Array {
  scratch.length = DOMAIN.length;
  scratch.append(EVENT, event.sig === undefined ? event : { ...event, sig: undefined });
  scratch.length--;
  return scratch.written();
}

/** `signedBytes` of the event on this sound line, which holds a `sig`: quicker than encoding the event again. */
export function signedBytesOfLine(line: Uint8Array): Uint8Array {
  // In canonical JSON these bytes can only start a member, and `sig` is near the end.
  let start = line.length - SIG_MEMBER_BYTES;
  for (let matched = 0; matched < SIG_LEAD.length && start > 0; ) {
    matched = line[start + matched] === SIG_LEAD[matched] ? matched + 1 : 0;
    if (matched === 0) start--;
  }
  scratch.length = DOMAIN.length;
  scratch.appendBytes(line);
  scratch.remove(DOMAIN.length + start, SIG_MEMBER_BYTES);
  return scratch.written();
}

export function authorSignature(event: VacantEvent, message: Uint8Array, signer: Signer): string {
  if (signer.id !== event.by) {
    throw new VacantError('wrong_signer', `An event by ${event.by} cannot be signed with the key ${signer.id}.`);
  }
  return toBase64(signer.sign(message));
}

/** A signed copy. Its citations must already have their digests: see `cite`. */
export function signEvent<Event extends VacantEvent>(event: Event, signer: Signer): Event & { sig: string } {
  return { ...event, sig: authorSignature(event, signedBytes(event), signer) };
}

/** Whether the value is a well-shaped event that its author signed. Safe on anything that JSON.parse returns. */
export function verifyEvent(value: unknown, crypto: Crypto): value is VacantEvent & { sig: string } {
  if (shapeProblem(value) !== undefined) return false;
  const event = value as Entry;
  if (event.type === 'received' || event.sig === undefined) return false;
  return crypto.verify(fromBase64(event.sig)!, signedBytes(event), publicKeyOf(event.by)!);
}

/** A citation with its digest, as `sign: each` needs. */
export function cite(event: VacantEvent, hasher: Hasher): Required<Citation> {
  return { by: event.by, seq: event.seq, sha256: toHex(hasher.sha256(signedBytes(event))) };
}

/** Whether signatures and digests are present exactly where the log's mode wants them. Their values are not checked. */
export function signingFault(entry: Entry, sign: SignMode): Fault | undefined {
  if (entry.type === 'received') {
    if (entry.event.sig !== undefined) return undefined;
    return { code: 'signature_missing', message: 'the wrapped event has no signature' };
  }
  const wanted = sign === 'each';
  if ((entry.sig !== undefined) !== wanted) {
    return wanted
      ? { code: 'signature_missing', message: 'the event has no signature, though the log says "sign":"each"' }
      : { code: 'signature_unexpected', message: 'the event has a signature, though the log says "sign":"seals"' };
  }
  for (const citation of citationsOf(entry)) {
    if ((citation.sha256 !== undefined) === wanted) continue;
    return wanted
      ? { code: 'digest_missing', message: 'a citation has no sha256, though the log says "sign":"each"' }
      : { code: 'digest_unexpected', message: 'a citation has a sha256, though the log says "sign":"seals"' };
  }
  return undefined;
}
