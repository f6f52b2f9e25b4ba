import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Received, VacantEvent } from '../../engine/events.ts';
import { verifyEvent } from '../../engine/format/event-signature.ts';
import { shapeProblem } from '../../engine/format/line-encoder.ts';
import { DAY_MS, MINUTE_MS } from '../../engine/time.ts';
import { fromBase64 } from '../../log/base64.ts';
import { utf8 } from '../../log/bytes.ts';
import type { Signer } from '../../log/crypto.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { realDisk } from '../../store/disk.ts';
import { readLog } from '../../store/follow-log.ts';
import { HOME_FORMAT, SEED_BYTES } from '../../store/home.ts';
import { createLiveLog, type LiveLog, openLiveLog, type Recovery } from '../../store/live-log.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import { readStored, refuseNewer } from '../../store/stored-json.ts';
import { PhoneBook } from './phone-book.ts';
import { type HaloPage, type HaloQuery, MAX_EVENTS_PER_SUBMISSION, type Registry, type Submitted } from './registry.ts';

const MAX_CLOCK_SKEW_MS = 5 * MINUTE_MS;
/** A simulated clock starts at 0, so an event from before 2020 was lifted from a run whose keys anyone can derive. */
const EARLIEST_LIVE_MS = 18_262 * DAY_MS;

/** A registry in a folder, which is made on first use. Any number of processes may have it open. */
export class LocalRegistry implements Registry {
  readonly path: string;
  /** The did:key that seals its log. */
  readonly key: string;
  readonly #book: PhoneBook;
  readonly #log: LiveLog;

  constructor(folder: string, onRecovery: (recovery: Recovery) => void = () => {}) {
    const sealer = sealerIn(folder);
    this.path = join(folder, 'registry.jsonl');
    this.key = sealer.id;
    createOnce(this.path, () => createLiveLog(this.path, { origin: `registry/${sealer.id}`, sealer }));
    this.#book = new PhoneBook(sealer.id, fastestCrypto());
    this.#log = openLiveLog(this.path, { sealer, onEntry: (entry) => this.#book.apply(entry), onRecovery });
  }

  async submit(events: readonly VacantEvent[]): Promise<Submitted> {
    if (events.length === 0 || events.length > MAX_EVENTS_PER_SUBMISSION) {
      throw new VacantError('bad_submission', `Submit 1 to ${MAX_EVENTS_PER_SUBMISSION} events at a time.`, 'usage');
    }
    for (const event of events) checkOrigin(event);
    let added = 0;
    let refused = false;
    // One append each, so that an event is judged after the one it cites. They still share a seal and a sync.
    const appends = events.map((event) =>
      this.#log.append(() => {
        if (refused) return [];
        refused = true;
        const entries = this.#book.admit(event, Date.now());
        refused = false;
        added += entries.length;
        return entries;
      }),
    );
    const checkpoints = await Promise.all(appends);
    return { added, checkpoint: checkpoints.at(-1)! };
  }

  async halos(query: HaloQuery = {}): Promise<HaloPage> {
    this.#log.refresh();
    return this.#book.page(query);
  }

  async entries(): Promise<Received[]> {
    return Array.from(readLog(this.path), ({ entry }) => entry).filter((entry) => entry.type === 'received');
  }

  /** How much of the file is sealed. A reader is served no more than this. */
  sealedBytes(): number {
    this.#log.refresh();
    return this.#log.position().byte_offset;
  }

  close(): Promise<void> {
    return this.#log.close();
  }
}

function checkOrigin(event: VacantEvent): void {
  const problem = shapeProblem(event);
  if (problem !== undefined) throw new VacantError('malformed_event', `An event is malformed: ${problem}.`, 'usage');
  const { type, at } = event;
  if (!verifyEvent(event, fastestCrypto())) {
    throw new VacantError('bad_signature', `A ${type} does not carry its author's signature.`);
  }
  if (at < EARLIEST_LIVE_MS) {
    throw new VacantError('simulated_event', `A ${type} comes from a simulated run, whose keys anyone can derive.`);
  }
  if (at > Date.now() + MAX_CLOCK_SKEW_MS) {
    throw new VacantError('bad_time', `A ${type} is dated in the future. Check its author's clock.`);
  }
}

export function sealerIn(folder: string): Signer {
  const path = join(folder, 'key.json');
  const fresh = (): string =>
    `${JSON.stringify({ format: HOME_FORMAT, seed: randomBytes(SEED_BYTES).toString('base64') })}\n`;
  createOnce(path, () => realDisk.create(path, utf8(fresh())));
  const { format, seed } = readStored(path);
  refuseNewer(path, format, HOME_FORMAT);
  const bytes = typeof seed === 'string' ? fromBase64(seed) : undefined;
  if (bytes?.length === SEED_BYTES) return fastestCrypto().signer(bytes);
  throw new VacantError('bad_key', `${path} is not a key. Restore it from a copy.`);
}

/** Of several processes that make a file at once, one wins and the others use its work. */
function createOnce(path: string, create: () => void): void {
  try {
    if (!existsSync(path)) create();
  } catch (error) {
    if ((error as VacantError).code !== 'already_exists') throw error;
  }
}
