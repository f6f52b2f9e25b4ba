import { fromBase64 } from '../../log/base64.ts';
import { utf8 } from '../../log/bytes.ts';
import { type Checkpoint, type SignedCheckpoint, verifyCheckpoint } from '../../log/checkpoint.ts';
import type { Crypto } from '../../log/crypto.ts';
import { type TreeHead, verifyConsistency, verifyInclusion } from '../../log/merkle-proof.ts';
import { leafHash } from '../../log/merkle-tree.ts';
import type { Entry } from '../events.ts';
import { decodeLine, isFault } from './decode-line.ts';
import { ENTRY } from './shapes.ts';

/** That an entry is in a log. Leaves are blocks, so the proof shows the entry's whole block. Indexes count from 0. */
export interface InclusionProof {
  checkpoint: SignedCheckpoint;
  block_index: number;
  block: string;
  line_index: number;
  hashes: string[];
}

/** That a log only grew between two checkpoints. */
export interface ConsistencyProof {
  older: SignedCheckpoint;
  newer: SignedCheckpoint;
  hashes: string[];
}

/** The entry that the proof shows to be in a log sealed by `key`, or `undefined` if it shows none. */
export function checkInclusionProof(proof: InclusionProof, key: string, crypto: Crypto): Entry | undefined {
  const leaf = leafHash(crypto, utf8(proof.block));
  if (!verifyCheckpoint(crypto, key, proof.checkpoint)) return undefined;
  if (!verifyInclusion(crypto, leaf, proof.block_index, head(proof.checkpoint), proof.hashes.map(hash)))
    return undefined;
  const line = decodeLine(utf8(proof.block.split('\n')[proof.line_index] ?? ''));
  return !isFault(line) && ENTRY.variants.has(line.type) ? (line as Entry) : undefined;
}

/** It is for the caller to see that `older` is the checkpoint that it kept. */
export function checkConsistencyProof(proof: ConsistencyProof, key: string, crypto: Crypto): boolean {
  const { older, newer, hashes } = proof;
  return (
    older.origin === newer.origin &&
    verifyCheckpoint(crypto, key, older) &&
    verifyCheckpoint(crypto, key, newer) &&
    leadsTo(older, newer, hashes, crypto)
  );
}

/** The hashes of a consistency proof alone, for checkpoints whose signatures are settled. */
export function leadsTo(older: Checkpoint, newer: Checkpoint, hashes: readonly string[], crypto: Crypto): boolean {
  return verifyConsistency(crypto, head(older), head(newer), hashes.map(hash));
}

function head({ blocks, root }: Checkpoint): TreeHead {
  return { size: blocks, root: hash(root) };
}

/** Bad base64 becomes a hash of the wrong length, which no proof accepts. */
function hash(text: string): Uint8Array {
  return fromBase64(text) ?? new Uint8Array(0);
}
