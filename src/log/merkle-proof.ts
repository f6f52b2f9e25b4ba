import { equalBytes } from './bytes.ts';
import { appendLeaf, EMPTY_TREE, HASH_BYTES, type Hasher, nodeHash, treeRoot } from './merkle-tree.ts';

/** The leaves from `start` up to, but not including, `end`. A proof is the roots of a list of spans. */
export interface Span {
  start: number;
  end: number;
}

export interface TreeHead {
  size: number;
  root: Uint8Array;
}

/** Walks from the root towards leaf `index` until `arrived`; the siblings passed come back lowest first. */
function descend(index: number, size: number, arrived: (span: Span) => boolean): { reached: Span; siblings: Span[] } {
  const siblings: Span[] = [];
  let reached: Span = { start: 0, end: size };
  while (!arrived(reached)) {
    let width = 1;
    while (width * 2 < reached.end - reached.start) width *= 2;
    const left = { start: reached.start, end: reached.start + width };
    const right = { start: left.end, end: reached.end };
    siblings.unshift(index < left.end ? right : left);
    reached = index < left.end ? left : right;
  }
  return { reached, siblings };
}

/** RFC 6962 section 2.1.1, for `0 <= index < size`. */
export function inclusionSpans(index: number, size: number): Span[] {
  return descend(index, size, (span) => span.end - span.start === 1).siblings;
}

/** RFC 6962 section 2.1.2, for `0 < oldSize <= size`. */
export function consistencySpans(oldSize: number, size: number): Span[] {
  const { reached, siblings } = descend(oldSize - 1, size, (span) => span.end === oldSize);
  return reached.start === 0 ? siblings : [reached, ...siblings];
}

export interface ProofBuilder {
  /** Takes every leaf hash of the tree, in order. */
  add(leaf: Uint8Array): void;
  proof(): Uint8Array[];
}

/** Builds a proof in one pass over the leaves, without keeping them. */
export function createProofBuilder(hasher: Hasher, spans: readonly Span[]): ProofBuilder {
  const trees = spans.map(() => EMPTY_TREE);
  let index = 0;
  return {
    add(leaf: Uint8Array): void {
      const slot = spans.findIndex((span) => span.start <= index && index < span.end);
      if (slot >= 0) trees[slot] = appendLeaf(hasher, trees[slot]!, leaf);
      index++;
    },
    proof: (): Uint8Array[] => trees.map((tree) => treeRoot(hasher, tree)),
  };
}

export function verifyInclusion(
  hasher: Hasher,
  leaf: Uint8Array,
  index: number,
  head: TreeHead,
  proof: readonly Uint8Array[],
): boolean {
  if (!ascending(0, index, head.size - 1)) return false;
  const spans = inclusionSpans(index, head.size);
  if (!fits(proof, spans) || leaf.length !== HASH_BYTES) return false;
  let root = leaf;
  for (const [step, sibling] of proof.entries()) {
    root = spans[step]!.start > index ? nodeHash(hasher, root, sibling) : nodeHash(hasher, sibling, root);
  }
  return equalBytes(root, head.root);
}

export function verifyConsistency(
  hasher: Hasher,
  older: TreeHead,
  newer: TreeHead,
  proof: readonly Uint8Array[],
): boolean {
  if (!ascending(1, older.size, newer.size)) return false;
  const spans = consistencySpans(older.size, newer.size);
  if (!fits(proof, spans) || older.root.length !== HASH_BYTES) return false;
  let oldRoot = older.root;
  let newRoot = older.root;
  for (const [step, hash] of proof.entries()) {
    const { end } = spans[step]!;
    if (end > older.size) {
      newRoot = nodeHash(hasher, newRoot, hash);
    } else {
      // The span that ends where the old tree does is where both roots start from.
      oldRoot = end === older.size ? hash : nodeHash(hasher, hash, oldRoot);
      newRoot = end === older.size ? hash : nodeHash(hasher, hash, newRoot);
    }
  }
  return equalBytes(oldRoot, older.root) && equalBytes(newRoot, newer.root);
}

function ascending(lowest: number, middle: number, highest: number): boolean {
  return Number.isSafeInteger(middle) && Number.isSafeInteger(highest) && lowest <= middle && middle <= highest;
}

function fits(proof: readonly Uint8Array[], spans: readonly Span[]): boolean {
  return proof.length === spans.length && proof.every((hash) => hash.length === HASH_BYTES);
}
