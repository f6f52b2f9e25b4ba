import { type Crypto, PUBLIC_KEY_BYTES, SIGNATURE_BYTES } from '../../log/crypto.ts';

export interface SignatureClaim {
  signature: Uint8Array;
  publicKey: Uint8Array;
  message: Uint8Array;
}

/** Claims packed end to end, so that they cross to another thread in one piece. */
export interface SignatureBatch {
  bytes: Uint8Array<ArrayBuffer>;
  ends: number[];
}

/** Resolves to the index of the batch's first false claim, or -1. */
export type BatchChecker = (batch: SignatureBatch) => Promise<number>;

const HEAD_BYTES = SIGNATURE_BYTES + PUBLIC_KEY_BYTES;

export function packClaims(claims: readonly SignatureClaim[]): SignatureBatch {
  const bytes = new Uint8Array(claims.reduce((total, claim) => total + HEAD_BYTES + claim.message.length, 0));
  let at = 0;
  const ends = claims.map(({ signature, publicKey, message }) => {
    bytes.set(signature, at);
    bytes.set(publicKey, at + SIGNATURE_BYTES);
    bytes.set(message, at + HEAD_BYTES);
    at += HEAD_BYTES + message.length;
    return at;
  });
  return { bytes, ends };
}

export function firstFalseClaim(crypto: Crypto, { bytes, ends }: SignatureBatch): number {
  return ends.findIndex((end, index) => {
    const at = ends[index - 1] ?? 0;
    const publicKey = bytes.subarray(at + SIGNATURE_BYTES, at + HEAD_BYTES);
    return !crypto.verify(bytes.subarray(at, at + SIGNATURE_BYTES), bytes.subarray(at + HEAD_BYTES, end), publicKey);
  });
}
