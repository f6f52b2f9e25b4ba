import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Smaller bodies are written in one go, and not at all when they are already there. */
const HOLD_BYTES = 1 << 20;

export const bodyPath = (folder: string, digest: string): string => join(folder, digest);

/** One body on its way into a private file that is named by its SHA-256. */
export class StoredBody {
  bytes = 0;
  readonly #folder: string;
  readonly #aside: string;
  readonly #hash = createHash('sha256');
  #held: Uint8Array[] = [];
  #file: number | undefined;

  /** `name` is unique among the bodies that are being written. */
  constructor(folder: string, name: string) {
    this.#folder = folder;
    this.#aside = join(folder, `partial-${name}`);
  }

  write(chunk: Uint8Array): void {
    this.#hash.update(chunk);
    this.#held.push(chunk);
    this.bytes += chunk.length;
    if (this.bytes > HOLD_BYTES) this.#flush();
  }

  /** Returns the digest. */
  finish(): string {
    const digest = this.#hash.digest('hex');
    const path = bodyPath(this.#folder, digest);
    if (this.#file === undefined && existsSync(path)) return digest;
    closeSync(this.#flush());
    renameSync(this.#aside, path);
    return digest;
  }

  #flush(): number {
    this.#file ??= openSync(this.#aside, 'w', 0o600);
    writeFileSync(this.#file, this.#held.length === 1 ? this.#held[0]! : Buffer.concat(this.#held));
    this.#held = [];
    return this.#file;
  }
}
