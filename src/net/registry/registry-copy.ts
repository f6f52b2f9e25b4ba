import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../engine/digest.ts';
import { utf8 } from '../../log/bytes.ts';
import type { Checkpoint } from '../../log/checkpoint.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { fileError } from '../../store/file-error.ts';
import { openRunWriter } from '../../store/run-writer.ts';
import { readStored, refuseNewer } from '../../store/stored-json.ts';

export interface Seen extends Checkpoint {
  /** The entries under this checkpoint, whose signatures have been checked. */
  events: number;
}

/**
 * What a reader keeps of a registry: a checkpoint, to notice if its log is later cut, rewritten or replaced, and the log
 * up to there, so as to fetch only what is new. The checkpoint vouches for the copy, which may be deleted at any time.
 */
export class RegistryCopy {
  readonly checkpointPath: string;
  readonly #url: string;
  readonly #folder: string;
  readonly #name: string;

  constructor(url: string, folder: string) {
    this.#url = url;
    this.#folder = folder;
    this.#name = digestOf(url).slice(0, 32);
    this.checkpointPath = join(folder, `${this.#name}.json`);
  }

  seen(): Seen | undefined {
    const path = this.checkpointPath;
    if (!existsSync(path)) return undefined;
    const { format, origin, root, blocks, events } = readStored(path);
    refuseNewer(path, format, 1);
    const isWhole =
      typeof origin === 'string' && typeof root === 'string' && [blocks, events].every(Number.isSafeInteger);
    if (format === 1 && isWhole) return { origin, root, blocks: blocks as number, events: events as number };
    throw new VacantError('bad_checkpoint', `${path} is no checkpoint that this release can read. Delete it.`);
  }

  /** The copy without its last seal, which the registry must show again even if nothing follows it. */
  head(): Uint8Array | undefined {
    const path = join(this.#folder, `${this.#name}.jsonl`);
    if (!existsSync(path)) return undefined;
    try {
      const bytes = readFileSync(path);
      return bytes.subarray(0, bytes.lastIndexOf(0x0a, -2) + 1);
    } catch (error) {
      throw fileError(error, 'read', path);
    }
  }

  keep(seen: Seen & { key: string }, log: Uint8Array): void {
    this.#write('json', utf8(`${JSON.stringify({ format: 1, url: this.#url, ...seen })}\n`));
    this.#write('jsonl', log);
  }

  #write(ending: string, bytes: Uint8Array): void {
    const writer = openRunWriter(this.#folder, `${this.#name}.${ending}`, { secret: true });
    writer.write(bytes);
    writer.commit();
  }
}
