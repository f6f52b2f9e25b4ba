import { fromBase64, toBase64 } from './base64.ts';
import { concatBytes, equalBytes, utf8 } from './bytes.ts';
import type { Crypto } from './crypto.ts';
import type { Hasher } from './merkle-tree.ts';

/** A key as C2SP signed notes know it. A log's key is named after its origin. */
export interface NoteKey {
  name: string;
  publicKey: Uint8Array;
}

const ED25519_TYPE = Uint8Array.of(1);
const KEY_ID_BYTES = 4;

function keyId(hasher: Hasher, key: NoteKey): Uint8Array {
  return hasher.sha256(utf8(`${key.name}\n`), ED25519_TYPE, key.publicKey).subarray(0, KEY_ID_BYTES);
}

/** With `checkpointText` and a seal's signature, this is the checkpoint that transparency-log tools read. */
export function formatNote(hasher: Hasher, key: NoteKey, text: string, signature: Uint8Array): string {
  return `${text}\n— ${key.name} ${toBase64(concatBytes([keyId(hasher, key), signature]))}\n`;
}

/** The note's text if `key` signed it. Signatures by other keys, such as a witness's, are passed over. */
export function openNote(crypto: Crypto, key: NoteKey, note: string): string | undefined {
  const split = note.lastIndexOf('\n\n');
  if (split < 0 || !note.endsWith('\n')) return undefined;
  const text = note.slice(0, split + 1);
  const lead = `— ${key.name} `;
  const id = keyId(crypto, key);
  for (const line of note.slice(split + 2).split('\n')) {
    const signed = line.startsWith(lead) ? fromBase64(line.slice(lead.length)) : undefined;
    if (signed === undefined || !equalBytes(signed.subarray(0, KEY_ID_BYTES), id)) continue;
    return crypto.verify(signed.subarray(KEY_ID_BYTES), utf8(text), key.publicKey) ? text : undefined;
  }
  return undefined;
}
