import { availableParallelism } from 'node:os';
import type { Tinypool } from 'tinypool';
import { type AuditOptions, auditLog, type LogReport } from '../engine/format/audit-log.ts';
import { CLAIMS_PER_BATCH, firstFalseClaim, type SignatureBatch } from '../engine/format/signature-batch.ts';
import { fastestCrypto } from './native-crypto.ts';
import { readChunks } from './read-chunks.ts';
import { workerUrl } from './worker-url.ts';

export type { LogReport };

export interface VerifyOptions extends AuditOptions {
  /** Threads for a large log's signatures: one a core by default, up to 8. With 0 or 1 the calling thread does all. */
  workers?: number;
}

/** One thread cannot read fast enough to keep more than this busy. */
const MAX_WORKERS = 8;
/** A log with no more signatures than this is done before threads would pay for their start. */
const INLINE_CLAIMS = 2048;

/** A damaged log gives a report with a `problem`. A file that cannot be read throws a VacantError. */
export async function verifyLog(path: string, options: VerifyOptions = {}): Promise<LogReport> {
  const crypto = fastestCrypto();
  const { workers = Math.min(availableParallelism(), MAX_WORKERS) } = options;
  let pool: Promise<Tinypool> | undefined;
  let claims = 0;

  async function checkBatch(batch: SignatureBatch): Promise<number> {
    claims += batch.ends.length;
    if (workers > 1 && claims > INLINE_CLAIMS && batch.ends.length === CLAIMS_PER_BATCH) pool ??= startPool(workers);
    return pool === undefined ? firstFalseClaim(crypto, batch) : (await pool).run(batch);
  }

  try {
    return await auditLog(readChunks(path), crypto, options, checkBatch);
  } finally {
    await (await pool)?.destroy();
  }
}

async function startPool(threads: number): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  const filename = workerUrl('signatures').href;
  // Several tasks each, so that a worker is not left idle while this thread is busy reading.
  return new Tinypool({ filename, minThreads: threads, maxThreads: threads, concurrentTasksPerWorker: 8 });
}
