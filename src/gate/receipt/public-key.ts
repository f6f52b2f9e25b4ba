import { fromBase64, toBase64 } from '../../log/base64.ts';
import { concatBytes, equalBytes } from '../../log/bytes.ts';
import { PUBLIC_KEY_BYTES } from '../../log/crypto.ts';
import { isDidKey, toDidKey } from '../../log/did-key.ts';

/** The DER that stands before every Ed25519 key in a SubjectPublicKeyInfo (RFC 8410). */
const PREFIX = Uint8Array.of(0x30, 0x2a, 0x30, 0x05, 0x06, 0x03, 0x2b, 0x65, 0x70, 0x03, 0x21, 0x00);

export function publicKeyPem(publicKey: Uint8Array): string {
  return `-----BEGIN PUBLIC KEY-----\n${toBase64(concatBytes([PREFIX, publicKey]))}\n-----END PUBLIC KEY-----\n`;
}

/** The did:key in a text that holds one, or an Ed25519 public key in PEM. */
export function parsePublicKey(text: string): string | undefined {
  if (isDidKey(text.trim())) return text.trim();
  const der = fromBase64(/-----BEGIN PUBLIC KEY-----([^-]*)-----END/.exec(text)?.[1]?.replace(/\s/g, '') ?? '');
  const isEd25519 =
    der?.length === PREFIX.length + PUBLIC_KEY_BYTES && equalBytes(der.subarray(0, PREFIX.length), PREFIX);
  return isEd25519 ? toDidKey(der.subarray(PREFIX.length)) : undefined;
}
