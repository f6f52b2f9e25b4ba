import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { digestOf } from '../../engine/digest.ts';
import { makeFolder } from '../../store/make-folder.ts';
import { readChunks } from '../../store/read-chunks.ts';
import { workerUrl } from '../../store/worker-url.ts';
import { fileStamp } from '../pulse.ts';

/** A smaller log is replayed in about the time that a person takes to notice. */
const LEAST_BYTES = 1024 * 1024;
const MOST_ENTRIES = 64;
/** Two writes within one tick of a file system's clock can leave the same stamp. */
const COARSEST_CLOCK_MS = 2000;

const hashes = new Map<string, { stamp: string; hash: string }>();

/**
 * Keeps what was computed from a log under the hash of all its bytes, the question and this build. It lies in the home
 * and not beside the logs, so that a folder of runs from someone else cannot bring its own answers.
 */
export async function cachedForLog<Value>(
  home: string,
  path: string,
  question: unknown,
  compute: () => Promise<Value>,
): Promise<Value> {
  if (statSync(path).size < LEAST_BYTES) return compute();
  const stamp = fileStamp(path);
  const hash = createHash('sha256')
    .update(readFileSync(workerUrl('dashboard')))
    .update(JSON.stringify([path, question, await contentHash(path, stamp)]));
  const folder = join(home, 'cache', 'dashboard');
  const entry = join(folder, hash.digest('hex'));
  const kept = readEntry(entry);
  if (kept !== undefined) return JSON.parse(kept);
  const value = await compute();
  if (fileStamp(path) === stamp) keep(folder, entry, JSON.stringify(value));
  return value;
}

/** Hashing is most of a second visit's time, so a thread does it again only when the file's stamp changes. */
async function contentHash(path: string, stamp: string): Promise<string> {
  const known = hashes.get(path);
  if (known?.stamp === stamp) return known.hash;
  const isSettled = Date.now() - statSync(path).ctimeMs > COARSEST_CLOCK_MS;
  const reading = createHash('sha256');
  for await (const chunk of readChunks(path)) reading.update(chunk);
  const hash = reading.digest('hex');
  if (isSettled) hashes.set(path, { stamp, hash });
  return hash;
}

function readEntry(entry: string): string | undefined {
  try {
    const [digest, text = ''] = readFileSync(entry, 'utf8').split('\n');
    return digest === digestOf(text) ? text : undefined;
  } catch {
    return undefined;
  }
}

function keep(folder: string, entry: string, text: string): void {
  try {
    makeFolder(folder, 0o700);
    const aside = `${entry}.${process.pid}.${threadId}`;
    writeFileSync(aside, `${digestOf(text)}\n${text}`);
    renameSync(aside, entry);
    const paths = readdirSync(folder).map((name) => join(folder, name));
    paths.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    for (const path of paths.slice(MOST_ENTRIES)) rmSync(path, { force: true });
  } catch {
    // A home that cannot be written costs only time.
  }
}
