import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { ImportedScale, LogOpened } from '../../engine/events.ts';
import { createRecorder } from '../../engine/format/recorder.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import { openRunWriter } from '../../store/run-writer.ts';
import { ratingEvents, userIds } from './rating-events.ts';
import { anchorsOf, isNegative, type Ratings } from './ratings.ts';

export interface ImportResult {
  log: { path: string; events: number; root: string; imported: true };
  ratings: number;
  users: number;
  negative: number;
  scale: ImportedScale;
  anchors: string[];
}

export interface ImportOptions {
  directory: string;
  onProgress?: (done: number, total: number) => void;
  signal?: AbortSignal;
}

const ROWS_BETWEEN_PAUSES = 1 << 16;

/** The name and the sealing key come from the ratings, so the same ratings give the same file, however they were saved. */
export async function writeImportedLog(ratings: Ratings, options: ImportOptions): Promise<ImportResult> {
  const { names, scale, score } = ratings;
  const ids = userIds(names);
  const anchors = anchorsOf(ratings);
  const digest = digestOf(ratings, anchors);
  const crypto = fastestCrypto();
  const sealer = crypto.signer(digest);
  const opened: LogOpened = {
    type: 'log.opened',
    format: 1,
    origin: `imported-${Buffer.from(sealer.publicKey).toString('hex', 0, 6)}`,
    key: sealer.id,
    sign: 'seals',
    anchors: anchors.map((user) => ids[user]!),
    imported: scale,
  };
  const writer = openRunWriter(options.directory, `${opened.origin}.jsonl`);
  try {
    const recorder = createRecorder({ opened, crypto, sealer, signerOf: () => sealer, write: writer.write });
    const record = ratingEvents(ratings, ids, recorder.record);
    let negative = 0;
    for (let row = 0; row < score.length; row++) {
      record(row);
      if (isNegative(score[row]!)) negative++;
      if (row % ROWS_BETWEEN_PAUSES > 0) continue;
      options.onProgress?.(row, score.length);
      await setImmediate();
      options.signal?.throwIfAborted();
    }
    const { events, root } = recorder.finish();
    writer.commit();
    const log = { path: writer.path, events, root, imported: true } as const;
    return {
      log,
      ratings: score.length,
      users: names.length,
      negative,
      scale,
      anchors: anchors.map((user) => names[user]!),
    };
  } finally {
    writer.abandon();
  }
}

function digestOf({ names, rater, rated, score, at, scale }: Ratings, anchors: readonly number[]): Uint8Array {
  // Users are numbered again in order of time, since their first numbers follow the order of the file.
  const numbers = new Int32Array(names.length);
  const met: string[] = [];
  const numberOf = (user: number): number => (numbers[user] ||= met.push(names[user]!));
  const hash = createHash('sha256').update(rater.map(numberOf)).update(rated.map(numberOf)).update(score).update(at);
  return hash.update(JSON.stringify([met, anchors.map(numberOf), scale.worst, scale.best])).digest();
}
