import { hash } from 'node:crypto';
import type { VacantError } from '../log/vacant-error.ts';
import type { Disk, DiskFile } from './disk.ts';
import { linesHolding } from './find-line.ts';
import { parseStored, refuseNewer } from './stored-json.ts';

const FORMAT = 1;
const HEADER = `{"format":${FORMAT},"type":"content.opened"}\n`;
const MAX_HEADER_BYTES = 4096;

/** The hex SHA-256 of a text's UTF-8 bytes: `digestOf`, at Node's speed. */
export function contentDigest(text: string): string {
  return hash('sha256', text, 'hex');
}

/** The texts whose digests a logbook holds, one JSON line each. Deleting the file leaves the logbook valid. */
export class ContentStore {
  readonly #path: string;
  readonly #disk: Disk;
  #file: DiskFile | undefined;
  #unwritten: string[] = [];
  #writtenEnd = -1;
  #flushing: Promise<void> = Promise.resolve();
  #queued: Promise<void> | undefined;

  constructor(path: string, disk: Disk) {
    this.#path = path;
    this.#disk = disk;
  }

  /** The text is safe once a later `flush` resolves. */
  add(sha256: string, text: string): void {
    this.#unwritten.push(`{"sha256":"${sha256}","text":${JSON.stringify(text)}}\n`);
  }

  /** Flushes that wait together share one write and one sync. */
  flush(): Promise<void> {
    if (this.#queued === undefined) {
      const write = (): Promise<void> => this.#write();
      this.#queued = this.#flushing.then(write, write);
      this.#flushing = this.#queued;
    }
    return this.#queued;
  }

  get(sha256: string): string | undefined {
    const file = this.#opened();
    for (const line of linesHolding(file, `{"sha256":"${sha256}"`, file.size())) {
      const { text } = parseStored(line);
      if (typeof text === 'string' && contentDigest(text) === sha256) return text;
    }
    return undefined;
  }

  /** For a text that is about to be sent. Its writer may have died before its sync, so this one syncs too. */
  async getDurable(sha256: string): Promise<string | undefined> {
    const text = this.get(sha256);
    if (text !== undefined) await this.#opened().sync();
    return text;
  }

  async close(): Promise<void> {
    try {
      await this.flush();
    } finally {
      this.#file?.close();
      this.#file = undefined;
    }
  }

  async #write(): Promise<void> {
    this.#queued = undefined;
    const lines = [...this.#unwritten];
    if (lines.length === 0) return;
    const file = this.#opened();
    await file.lock();
    try {
      const end = file.size();
      // A writer that died may have left half a line.
      const torn = end > 0 && end !== this.#writtenEnd && file.read(end - 1, 1)[0] !== 0x0a;
      const bytes = Buffer.from((torn ? '\n' : '') + lines.join(''));
      file.write(end, bytes);
      this.#writtenEnd = end + bytes.length;
    } finally {
      file.unlock();
    }
    await file.sync();
    // Only now, since a failed write may have held the texts of calls that go on to succeed.
    this.#unwritten.splice(0, lines.length);
  }

  #opened(): DiskFile {
    try {
      this.#file?.size();
    } catch (error) {
      // Its owner has deleted the file, which is how content is forgotten.
      if ((error as VacantError).code !== 'log_removed') throw error;
      this.#file!.close();
      this.#file = undefined;
    }
    this.#file ??= this.#ofKnownFormat(this.#open());
    return this.#file;
  }

  #ofKnownFormat(file: DiskFile): DiskFile {
    try {
      const [header = ''] = Buffer.from(file.read(0, MAX_HEADER_BYTES)).toString().split('\n', 1);
      refuseNewer(this.#path, parseStored(header).format, FORMAT);
      return file;
    } catch (error) {
      file.close();
      throw error;
    }
  }

  #open(): DiskFile {
    try {
      return this.#disk.open(this.#path, 'write');
    } catch (error) {
      if ((error as VacantError).code !== 'not_found') throw error;
    }
    try {
      this.#disk.create(this.#path, Buffer.from(HEADER));
    } catch (error) {
      if ((error as VacantError).code !== 'already_exists') throw error;
    }
    return this.#disk.open(this.#path, 'write');
  }
}
