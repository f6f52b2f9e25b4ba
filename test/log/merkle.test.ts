import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import {
  consistencySpans,
  createProofBuilder,
  inclusionSpans,
  verifyConsistency,
  verifyInclusion,
} from '../../src/log/merkle-proof.ts';
import { appendLeaf, EMPTY_TREE, treeRoot } from '../../src/log/merkle-tree.ts';
import { fastestCrypto } from '../../src/store/native-crypto.ts';

const crypto = fastestCrypto();

// The recursive definitions of RFC 6962, section 2.1.
const sha256 = (...parts) => Uint8Array.from(createHash('sha256').update(Buffer.concat(parts)).digest());

function halves(leaves) {
  const split = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return [leaves.slice(0, split), leaves.slice(split)];
}

const rootOf = (leaves) => (leaves.length === 1 ? leaves[0] : sha256(Buffer.of(1), ...halves(leaves).map(rootOf)));

function pathOf(index, leaves) {
  if (leaves.length === 1) return [];
  const [left, right] = halves(leaves);
  return index < left.length
    ? [...pathOf(index, left), rootOf(right)]
    : [...pathOf(index - left.length, right), rootOf(left)];
}

function subproofOf(size, leaves, whole) {
  if (size === leaves.length) return whole ? [] : [rootOf(leaves)];
  const [left, right] = halves(leaves);
  return size <= left.length
    ? [...subproofOf(size, left, whole), rootOf(right)]
    : [...subproofOf(size - left.length, right, false), rootOf(left)];
}

function build(spans, leaves) {
  const builder = createProofBuilder(crypto, spans);
  for (const leaf of leaves) builder.add(leaf);
  return builder.proof();
}

const stray = sha256(Buffer.from('stray'));
const corruptions = (proof) => [
  [...proof, stray],
  ...proof.flatMap((_, at) => [proof.with(at, stray), proof.toSpliced(at, 1)]),
];
const headOf = (leaves) => ({ size: leaves.length, root: rootOf(leaves) });

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 16, 17, 31, 33])(
  'a tree of %i matches the reference at every leaf',
  (size) => {
    const leaves = Array.from({ length: size }, (_, index) => sha256(Buffer.of(0, index)));
    const head = headOf(leaves);
    expect(
      treeRoot(
        crypto,
        leaves.reduce((tree, leaf) => appendLeaf(crypto, tree, leaf), EMPTY_TREE),
      ),
    ).toEqual(head.root);
    for (const [index, leaf] of leaves.entries()) {
      const path = build(inclusionSpans(index, size), leaves);
      expect(path).toEqual(pathOf(index, leaves));
      const includes = (proof, at = index, value = leaf) => verifyInclusion(crypto, value, at, head, proof);
      expect(includes(path)).toBe(true);
      expect(corruptions(path).filter((proof) => includes(proof))).toEqual([]);
      expect([includes(path, index + 1), includes(path, index - 1), includes(path, index, stray)]).not.toContain(true);

      const older = headOf(leaves.slice(0, index + 1));
      const growth = build(consistencySpans(older.size, size), leaves);
      expect(growth).toEqual(subproofOf(older.size, leaves, true));
      const grows = (proof, from = older, to = head) => verifyConsistency(crypto, from, to, proof);
      expect(grows(growth)).toBe(true);
      expect(corruptions(growth).filter((proof) => grows(proof))).toEqual([]);
      expect([grows(growth, { ...older, root: stray }), grows(growth, older, { size, root: stray })]).not.toContain(
        true,
      );
    }
  },
);
