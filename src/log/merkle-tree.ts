import type { Crypto } from './crypto.ts';

export type Hasher = Pick<Crypto, 'sha256'>;

export const HASH_BYTES = 32;

const LEAF_PREFIX = Uint8Array.of(0);
/** The byte 1, then two hashes. Reused, since making it would cost more than hashing it. */
const node = new Uint8Array(1 + 2 * HASH_BYTES).fill(1);

export function leafHash(hasher: Hasher, leaf: Uint8Array): Uint8Array {
  return hasher.sha256(LEAF_PREFIX, leaf);
}

export function nodeHash(hasher: Hasher, left: Uint8Array, right: Uint8Array): Uint8Array {
  node.set(left, 1);
  node.set(right, 1 + HASH_BYTES);
  return hasher.sha256(node);
}

/** An RFC 6962 tree, kept as the roots of its full subtrees, largest first: one for each set bit of `size`. */
export interface MerkleTree {
  readonly size: number;
  readonly frontier: readonly Uint8Array[];
}

export const EMPTY_TREE: MerkleTree = { size: 0, frontier: [] };

export function appendLeaf(hasher: Hasher, tree: MerkleTree, leaf: Uint8Array): MerkleTree {
  const frontier = [...tree.frontier];
  let carried = leaf;
  for (let size = tree.size; size % 2 === 1; size = (size - 1) / 2) {
    carried = nodeHash(hasher, frontier.pop()!, carried);
  }
  frontier.push(carried);
  return { size: tree.size + 1, frontier };
}

export function treeRoot(hasher: Hasher, tree: MerkleTree): Uint8Array {
  if (tree.size === 0) return hasher.sha256(new Uint8Array(0));
  return tree.frontier.reduceRight((right, left) => nodeHash(hasher, left, right));
}
