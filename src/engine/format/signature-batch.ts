import { type Crypto, PUBLIC_KEY_BYTES, SIGNATURE_BYTES } from '../../log/crypto.ts';

/** Claims packed end to end, so that they cross to another thread in one piece: signature, public key, message. */
export interface SignatureBatch {
  bytes: Uint8Array;
  ends: number[];
}

/** Resolves to the index of the batch's first false claim, or -1. */
export type BatchChecker = (batch: SignatureBatch) => Promise<number>;

export const CLAIMS_PER_BATCH = 256;
export const MESSAGE_OFFSET = SIGNATURE_BYTES + PUBLIC_KEY_BYTES;

export function firstFalseClaim(crypto: Crypto, { bytes, ends }: SignatureBatch): number {
  return ends.findIndex((end, index) => {
    const at = ends[index - 1] ?? 0;
    const signature = bytes.subarray(at, at + SIGNATURE_BYTES);
    const publicKey = bytes.subarray(at + SIGNATURE_BYTES, at + MESSAGE_OFFSET);
    return !crypto.verify(signature, bytes.subarray(at + MESSAGE_OFFSET, end), publicKey);
  });
}
