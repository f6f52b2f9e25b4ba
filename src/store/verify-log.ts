import { type AuditOptions, auditLog, type LogReport } from '../engine/format/audit-log.ts';
import { fastestCrypto } from './native-crypto.ts';
import { readChunks } from './read-chunks.ts';

export type { LogReport };

export interface VerifyOptions extends AuditOptions {
  workers?: number;
}

/** A damaged log gives a report with a `problem`. A file that cannot be read throws a VacantError. */
export function verifyLog(path: string, options: VerifyOptions = {}): Promise<LogReport> {
  return auditLog(readChunks(path), fastestCrypto(), options);
}
