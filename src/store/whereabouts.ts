import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { VacantError } from '../log/vacant-error.ts';
import { HOME_FORMAT, type Identity } from './home.ts';
import { openRunWriter } from './run-writer.ts';
import { readStored, refuseNewer, type Stored } from './stored-json.ts';

const LISTINGS = 'listings.json';
const SERVING = 'serving.json';

/** The shared registries to which a vacant has been published. */
export function listingsOf(identity: Identity): string[] {
  return read(identity, LISTINGS);
}

export function addListing(identity: Identity, url: string): void {
  const urls = listingsOf(identity);
  if (!urls.includes(url)) write(identity, LISTINGS, [...urls, url]);
}

/** Where a vacant was last served. A server that was killed leaves its address behind. */
export function servedAt(identity: Identity): string | undefined {
  return read(identity, SERVING)[0];
}

/** Returns how to take the note back. */
export function noteServing(identity: Identity, url: string): () => void {
  write(identity, SERVING, [url]);
  return () => {
    if (servedAt(identity) === url) rmSync(join(identity.folder, SERVING), { force: true });
  };
}

function read({ folder }: Identity, file: string): string[] {
  const path = join(folder, file);
  let stored: Stored;
  try {
    stored = readStored(path);
  } catch (error) {
    if ((error as VacantError).code === 'not_found') return [];
    throw error;
  }
  refuseNewer(path, stored.format, HOME_FORMAT);
  return Array.isArray(stored.urls) ? stored.urls.filter((url) => typeof url === 'string') : [];
}

function write({ folder }: Identity, file: string, urls: string[]): void {
  const writer = openRunWriter(folder, file, { secret: true });
  writer.write(Buffer.from(`${JSON.stringify({ format: HOME_FORMAT, urls }, null, 2)}\n`));
  writer.commit();
}
