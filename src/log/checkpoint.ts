import { fromBase64, toBase64 } from './base64.ts';
import { utf8 } from './bytes.ts';
import type { Crypto, Signer } from './crypto.ts';
import { fromDidKey } from './did-key.ts';
import { type Hasher, type MerkleTree, treeRoot } from './merkle-tree.ts';

/** What a log held after `blocks` blocks. `root` is base64. */
export interface Checkpoint {
  origin: string;
  blocks: number;
  root: string;
}

/** With the sealer's signature, in base64: evidence that others can check. */
export interface SignedCheckpoint extends Checkpoint {
  sig: string;
}

/** The line that closes a block. It leaves out the origin, which the log's first line gives. */
export interface Seal {
  type: 'log.sealed';
  blocks: number;
  root: string;
  sig: string;
}

/** An origin is a line of a checkpoint and a key's name in a signed note, where spaces and `+` are separators. */
export function isOrigin(text: string): boolean {
  return /^[^\s+\p{Cc}\p{Cs}]{1,255}$/u.test(text);
}

/** The C2SP checkpoint body, which is what a sealer signs. */
export function checkpointText({ origin, blocks, root }: Checkpoint): string {
  return `${origin}\n${blocks}\n${root}\n`;
}

export function sealTree(hasher: Hasher, sealer: Signer, origin: string, tree: MerkleTree): Seal {
  const root = toBase64(treeRoot(hasher, tree));
  const sig = toBase64(sealer.sign(utf8(checkpointText({ origin, blocks: tree.size, root }))));
  return { type: 'log.sealed', blocks: tree.size, root, sig };
}

/** `key` is the sealer's did:key. */
export function verifyCheckpoint(crypto: Crypto, key: string, checkpoint: SignedCheckpoint): boolean {
  const publicKey = fromDidKey(key);
  const signature = fromBase64(checkpoint.sig);
  if (publicKey === undefined || signature === undefined || !isOrigin(checkpoint.origin)) return false;
  return crypto.verify(signature, utf8(checkpointText(checkpoint)), publicKey);
}
