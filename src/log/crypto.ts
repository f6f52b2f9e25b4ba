import * as ed25519 from '@noble/ed25519';
import { sha256, sha512 } from '@noble/hashes/sha2.js';
import { concatBytes, toHex } from './bytes.ts';
import { toDidKey } from './did-key.ts';

export interface Signer {
  /** The did:key of `publicKey`. */
  readonly id: string;
  readonly publicKey: Uint8Array;
  sign(message: Uint8Array): Uint8Array;
}

/** Every implementation gives the same bytes and the same verdicts; they differ in speed alone. */
export interface Crypto {
  /** The hash of the parts, joined. */
  sha256(...parts: Uint8Array[]): Uint8Array;
  /** The Ed25519 key of a 32-byte seed. */
  signer(seed: Uint8Array): Signer;
  /** Never throws: a signature or key of the wrong length is not valid. */
  verify(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean;
}

export const SIGNATURE_BYTES = 64;
export const PUBLIC_KEY_BYTES = 32;

const GROUP_ORDER = ed25519.Point.CURVE().n;

ed25519.hashes.sha512 = sha512;

/** Plain JavaScript, for browsers and for machines without the native library. */
export const portableCrypto: Crypto = {
  sha256(...parts: Uint8Array[]): Uint8Array {
    const hash = sha256.create();
    for (const part of parts) hash.update(part);
    return hash.digest();
  },

  signer(seed: Uint8Array): Signer {
    const secret = Uint8Array.from(seed);
    const publicKey = ed25519.getPublicKey(secret);
    return { id: toDidKey(publicKey), publicKey, sign: (message: Uint8Array) => ed25519.sign(message, secret) };
  },

  verify(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean {
    if (signature.length !== SIGNATURE_BYTES || publicKey.length !== PUBLIC_KEY_BYTES) return false;
    const key = pointOf(publicKey);
    const commitment = pointOf(signature.subarray(0, PUBLIC_KEY_BYTES));
    const response = scalarOf(signature.subarray(PUBLIC_KEY_BYTES));
    if (key === undefined || commitment === undefined || response >= GROUP_ORDER) return false;
    // libsodium's equation. The library's own `verify` clears the cofactor, and so accepts more.
    const hash = sha512(concatBytes([signature.subarray(0, PUBLIC_KEY_BYTES), publicKey, message]));
    const expected = commitment.add(key.multiplyUnsafe(scalarOf(hash) % GROUP_ORDER));
    return ed25519.Point.BASE.multiplyUnsafe(response).equals(expected);
  },
};

/** Only a canonical encoding of a point that is not of small order. */
function pointOf(bytes: Uint8Array): ed25519.Point | undefined {
  try {
    const point = ed25519.Point.fromBytes(bytes, false);
    return point.isSmallOrder() ? undefined : point;
  } catch {
    return undefined;
  }
}

function scalarOf(littleEndian: Uint8Array): bigint {
  return BigInt(`0x${toHex(Uint8Array.from(littleEndian).reverse())}`);
}
