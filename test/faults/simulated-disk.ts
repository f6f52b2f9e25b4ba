import { VacantError } from '../../src/log/vacant-error.ts';
import type { Disk, DiskFile } from '../../src/store/disk.ts';
import type { Agenda, Chance } from './chance.ts';

export interface Life {
  dead: boolean;
}

/** Its buffers are replaced and never changed, so that a sync can hold on to the one that it began with. */
interface StoredFile {
  cached: Buffer;
  durable: Buffer;
  version: number;
  durableVersion: number;
  holder?: Life;
  queue: { life: Life; grant(): void }[];
}

/** One machine's disk and page cache, shared by its processes. */
export class SimulatedDisk {
  full = false;
  /** The chance that a write kills its process part-way, and that a sync fails. */
  faultRate = 0;
  readonly #files = new Map<string, StoredFile>();
  readonly #chance: Chance;
  readonly #agenda: Agenda;
  readonly #count: (fault: string) => void;

  constructor(chance: Chance, agenda: Agenda, count: (fault: string) => void) {
    this.#chance = chance;
    this.#agenda = agenda;
    this.#count = count;
  }

  /** What is sure to outlast a power cut. */
  durable(path: string): Buffer {
    return this.#files.get(path)?.durable ?? Buffer.alloc(0);
  }

  put(path: string, bytes: Uint8Array): void {
    const durable = Buffer.from(bytes);
    this.#files.set(path, { cached: durable, durable, version: 0, durableVersion: 0, queue: [] });
  }

  kill(life: Life): void {
    life.dead = true;
    for (const file of this.#files.values()) if (file.holder === life) this.#release(file);
  }

  /** Of what was not synced, any first part survives, and the rest is gone or reads as zeros. Kill the processes first. */
  cutPower(): void {
    for (const [path, { cached, durable }] of this.#files) {
      if (cached === durable) continue;
      this.#count('unsynced at a power cut');
      let shared = 0;
      while (shared < durable.length && cached[shared] === durable[shared]) shared++;
      const kept = cached.subarray(0, shared + this.#chance.below(cached.length - shared + 1));
      this.put(path, this.#chance.pick([durable, cached, kept, Buffer.concat([kept], cached.length)]));
    }
  }

  seenBy(life: Life): Disk {
    return {
      create: (path, bytes) => {
        checkAlive(life);
        if (this.#files.has(path)) throw new VacantError('already_exists', `${path} exists.`);
        if (this.full) throw diskFull();
        this.put(path, bytes);
      },
      open: (path) => {
        const file = this.#files.get(path);
        if (file === undefined) throw new VacantError('not_found', `There is no ${path}.`);
        return this.#open(path, file, life);
      },
    };
  }

  #open(path: string, file: StoredFile, life: Life): DiskFile {
    const change = (bytes: Buffer) => {
      checkAlive(life);
      file.cached = bytes;
      file.version++;
    };
    return {
      size: () => file.cached.length,
      read: (offset, length) => new Uint8Array(file.cached.subarray(offset, offset + length)),
      truncate: (size) => change(file.cached.subarray(0, size)),
      write: (offset, bytes) => {
        const dies = this.#chance.happens(this.faultRate);
        const written = dies || this.full ? bytes.subarray(0, this.#chance.below(bytes.length)) : bytes;
        const { cached } = file;
        change(Buffer.concat([Buffer.concat([cached], offset), written, cached.subarray(offset + written.length)]));
        if (written === bytes) return;
        this.#count(dies ? 'torn write' : 'write to a full disk');
        if (dies) this.kill(life);
        throw diskFull();
      },
      sync: async () => {
        const { cached, version } = file;
        await this.#agenda.wait(`sync ${path}`, life);
        if (this.#chance.happens(this.faultRate)) {
          this.#count('failed sync');
          throw diskFull();
        }
        if (version > file.durableVersion) Object.assign(file, { durable: cached, durableVersion: version });
      },
      lock: async () => {
        checkAlive(life);
        if (file.holder === undefined) file.holder = life;
        else await new Promise<void>((grant) => file.queue.push({ life, grant }));
      },
      unlock: () => {
        if (file.holder === life) this.#release(file);
      },
      close() {},
    };
  }

  #release(file: StoredFile): void {
    file.queue = file.queue.filter(({ life }) => !life.dead);
    const next = file.queue.shift();
    file.holder = next?.life;
    if (next !== undefined) this.#agenda.add('lock', next.grant, next.life);
  }
}

function diskFull(): VacantError {
  return new VacantError('disk_full', 'The disk is full.');
}

/** A process that died in a write still unwinds its stack here, and must touch nothing as it does. */
function checkAlive(life: Life): void {
  if (life.dead) throw diskFull();
}
