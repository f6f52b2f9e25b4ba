import { base58btc } from 'multiformats/bases/base58';
import { concatBytes } from './bytes.ts';

const SCHEME = 'did:key:';
const ED25519_MULTICODEC = Uint8Array.of(0xed, 0x01);
const SPELLING = /^did:key:z6Mk[1-9A-HJ-NP-Za-km-z]{44}$/;

export const DID_KEY_LENGTH = 56;

export function toDidKey(publicKey: Uint8Array): string {
  const digits = base58btc.encode(concatBytes([ED25519_MULTICODEC, publicKey]));
  return interned(SCHEME + digits);
}

/** A property name is one flat, unique string, so ids then compare by address. Every event looks several up. */
function interned(text: string): string {
  const holder: Record<string, true> = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0]!;
}

const LOWEST = toDidKey(new Uint8Array(32));
const HIGHEST = toDidKey(new Uint8Array(32).fill(0xff));

/** Base58 digits sort as their values do, so a range check tells an Ed25519 did:key without decoding it. */
export function isDidKey(text: string): boolean {
  return SPELLING.test(text) && text >= LOWEST && text <= HIGHEST;
}

export function fromDidKey(id: string): Uint8Array | undefined {
  return isDidKey(id) ? base58btc.decode(id.slice(SCHEME.length)).slice(ED25519_MULTICODEC.length) : undefined;
}
