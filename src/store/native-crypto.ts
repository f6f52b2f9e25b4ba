import { createHash, hash } from 'node:crypto';
import { createRequire } from 'node:module';
import { type Crypto, PUBLIC_KEY_BYTES, portableCrypto, SIGNATURE_BYTES, type Signer } from '../log/crypto.ts';
import { toDidKey } from '../log/did-key.ts';

interface Sodium {
  crypto_sign_seed_keypair(publicKey: Uint8Array, secretKey: Uint8Array, seed: Uint8Array): void;
  crypto_sign_detached(signature: Uint8Array, message: Uint8Array, secretKey: Uint8Array): void;
  crypto_sign_verify_detached(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean;
}

const SECRET_KEY_BYTES = 64;

let fastest: Crypto | undefined;

/** libsodium where the optional `sodium-native` loads, and otherwise the portable signer. Node hashes in both. */
export function fastestCrypto(): Crypto {
  fastest ??= sodiumCrypto() ?? { ...portableCrypto, sha256 };
  return fastest;
}

export function sodiumCrypto(): Crypto | undefined {
  const sodium = loadSodium();
  if (sodium === undefined) return undefined;
  return {
    sha256,
    signer: (seed: Uint8Array): Signer => sodiumSigner(sodium, seed),
    verify: (signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean =>
      signature.length === SIGNATURE_BYTES &&
      publicKey.length === PUBLIC_KEY_BYTES &&
      sodium.crypto_sign_verify_detached(signature, message, publicKey),
  };
}

function loadSodium(): Sodium | undefined {
  try {
    return createRequire(import.meta.url)('sodium-native') as Sodium;
  } catch {
    return undefined;
  }
}

function sodiumSigner(sodium: Sodium, seed: Uint8Array): Signer {
  const keys = new ArrayBuffer(PUBLIC_KEY_BYTES + SECRET_KEY_BYTES);
  const secretKey = new Uint8Array(keys, PUBLIC_KEY_BYTES);
  sodium.crypto_sign_seed_keypair(new Uint8Array(keys, 0, PUBLIC_KEY_BYTES), secretKey, seed);
  // A copy, so that the secret cannot be reached through the public key's buffer.
  const publicKey = new Uint8Array(keys, 0, PUBLIC_KEY_BYTES).slice();
  return {
    id: toDidKey(publicKey),
    publicKey,
    sign(message: Uint8Array): Uint8Array {
      const signature = Buffer.allocUnsafe(SIGNATURE_BYTES);
      sodium.crypto_sign_detached(signature, message, secretKey);
      return new Uint8Array(signature);
    },
  };
}

function sha256(...parts: Uint8Array[]): Uint8Array {
  // Node makes a short string several times faster than it makes a Buffer.
  const digest =
    parts.length === 1
      ? hash('sha256', parts[0]!, 'binary')
      : parts.reduce((running, part) => running.update(part), createHash('sha256')).digest('binary');
  const bytes = new Uint8Array(digest.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = digest.charCodeAt(index);
  return bytes;
}
