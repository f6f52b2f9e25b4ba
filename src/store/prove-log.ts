import type { Block } from '../engine/format/block-reader.ts';
import type { ConsistencyProof, InclusionProof } from '../engine/format/log-proof.ts';
import { toBase64 } from '../log/base64.ts';
import type { SignedCheckpoint } from '../log/checkpoint.ts';
import { consistencySpans, createProofBuilder, inclusionSpans, type Span } from '../log/merkle-proof.ts';
import { VacantError } from '../log/vacant-error.ts';
import { type DiskFile, realDisk } from './disk.ts';
import { LogCursor } from './log-cursor.ts';
import { fastestCrypto } from './native-crypto.ts';

interface Survey {
  found: Block;
  /** Where the found block starts. */
  start: { bytes: number; lines: number };
  latest: SignedCheckpoint;
}

/** Proves that entry `position`, counted from 1, is under the log's latest seal. */
export function proveInclusion(path: string, position: number): InclusionProof {
  return withFile(path, (file) => {
    const holds = ({ extent, entries }: Block): boolean => position - 1 - (extent.events - entries.length) in entries;
    const { found, start, latest } = survey(path, file, holds, `entry ${position}`);
    const block_index = found.checkpoint.blocks - 1;
    return {
      checkpoint: latest,
      block_index,
      block: new TextDecoder().decode(file.read(start.bytes, found.sealPlace.byte_offset - start.bytes)),
      line_index: found.firstLine - 1 - start.lines + (position - 1 - (found.extent.events - found.entries.length)),
      hashes: hashSpans(path, file, inclusionSpans(block_index, latest.blocks)),
    };
  });
}

/** Proves that the log under its latest seal begins with what it held after `blocks` blocks. */
export function proveConsistency(path: string, blocks: number): ConsistencyProof {
  return withFile(path, (file) => {
    const { found, latest } = survey(path, file, (block) => block.checkpoint.blocks === blocks, `block ${blocks}`);
    const hashes = hashSpans(path, file, consistencySpans(blocks, latest.blocks));
    return { older: found.checkpoint, newer: latest, hashes };
  });
}

function withFile<Result>(path: string, use: (file: DiskFile) => Result): Result {
  const file = realDisk.open(path, 'read');
  try {
    return use(file);
  } finally {
    file.close();
  }
}

/** A proof's layout depends on the tree's size, so this first pass comes before the one that hashes. */
function survey(path: string, file: DiskFile, wanted: (block: Block) => boolean, name: string): Survey {
  const cursor = new LogCursor(path, file, fastestCrypto());
  let start = cursor.extent;
  let found: Block | undefined;
  for (const block of cursor.advance()) {
    if (found !== undefined) continue;
    if (wanted(block)) found = block;
    else start = block.extent;
  }
  if (found !== undefined) return { found, start, latest: cursor.checkpoint! };
  const { events, tree } = cursor.extent;
  throw new VacantError(
    'out_of_range',
    `${path} has no ${name}: it holds ${events} entries in ${tree.size} blocks.`,
    'usage',
  );
}

function hashSpans(path: string, file: DiskFile, spans: Span[]): string[] {
  const builder = createProofBuilder(fastestCrypto(), spans);
  for (const block of new LogCursor(path, file, fastestCrypto()).advance()) builder.add(block.leaf);
  return builder.proof().map(toBase64);
}
