import { readFileSync } from 'node:fs';
import { VacantError } from '../log/vacant-error.ts';
import { fileError } from './file-error.ts';

/** What a stored record says before anything is checked. Any field may be missing or of another type. */
export type Stored = Record<string, unknown>;

/** Text that is no JSON object has no fields. The parser's own message is dropped, since it may quote a key. */
export function parseStored(text: string): Stored {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

export function readStored(path: string): Stored {
  try {
    return parseStored(readFileSync(path, 'utf8'));
  } catch (error) {
    throw fileError(error, 'read', path);
  }
}

export function refuseNewer(path: string, format: unknown, known: number): void {
  if (typeof format !== 'number' || format <= known) return;
  throw new VacantError('newer_format', `${path} was written by a later release. Upgrade vacant-network.`);
}
