import { firstFalseClaim, type SignatureBatch } from '../engine/format/signature-batch.ts';
import { fastestCrypto } from './native-crypto.ts';

export default function checkBatch(batch: SignatureBatch): number {
  return firstFalseClaim(fastestCrypto(), batch);
}
