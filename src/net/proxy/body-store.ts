import { createHash } from 'node:crypto';
import { closeSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const bodyPath = (folder: string, digest: string): string => join(folder, digest);

/** One body on its way into a private file that is named by its SHA-256. */
export class StoredBody {
  bytes = 0;
  readonly #folder: string;
  readonly #aside: string;
  readonly #file: number;
  readonly #hash = createHash('sha256');

  /** `name` is unique among the bodies that are being written. */
  constructor(folder: string, name: string) {
    this.#folder = folder;
    this.#aside = join(folder, `partial-${name}`);
    this.#file = openSync(this.#aside, 'w', 0o600);
  }

  write(chunk: Uint8Array): void {
    this.#hash.update(chunk);
    writeFileSync(this.#file, chunk);
    this.bytes += chunk.length;
  }

  /** Returns the digest. */
  finish(): string {
    const digest = this.#hash.digest('hex');
    closeSync(this.#file);
    renameSync(this.#aside, bodyPath(this.#folder, digest));
    return digest;
  }
}
