import { createRequire } from 'node:module';
import { elapsedMs, medianOf } from './frame.ts';

const VERIFICATIONS = 500;

/** V: one libsodium Ed25519 verification of a message the size of an event. */
export async function measureV(): Promise<number> {
  const sodium = createRequire(import.meta.url)('sodium-native');
  const publicKey = Buffer.alloc(32);
  const secretKey = Buffer.alloc(64);
  const signature = Buffer.alloc(64);
  const message = Buffer.alloc(256, 'v');
  sodium.crypto_sign_keypair(publicKey, secretKey);
  sodium.crypto_sign_detached(signature, message, secretKey);
  const verifyMany = (): void => {
    for (let done = 0; done < VERIFICATIONS; done++) {
      if (!sodium.crypto_sign_verify_detached(signature, message, publicKey)) throw new Error('libsodium is broken');
    }
  };
  return (await medianOf(9, () => elapsedMs(verifyMany))) / VERIFICATIONS;
}
