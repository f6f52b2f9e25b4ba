import { check } from '../engine/check.ts';
import type { Intent, Readings } from '../engine/commands.ts';
import { decide } from '../engine/decide.ts';
import type { Citation, Entry, Received, VacantEvent, VacantId } from '../engine/events.ts';
import { evolve } from '../engine/evolve.ts';
import { signEvent, verifyEvent } from '../engine/format/event-signature.ts';
import { accepted, RefusedError } from '../engine/refusal.ts';
import { checkReceived } from '../engine/rules/received.ts';
import { initialState, type State, type Vacant } from '../engine/state.ts';
import type { SignedCheckpoint } from '../log/checkpoint.ts';
import type { Signer } from '../log/crypto.ts';
import { VacantError } from '../log/vacant-error.ts';
import { ContentStore } from './content-store.ts';
import { type Disk, realDisk } from './disk.ts';
import { linesHolding } from './find-line.ts';
import { readLog } from './follow-log.ts';
import { type Growth, GrowthProver } from './growth-prover.ts';
import { type LiveLog, openLiveLog } from './live-log.ts';
import type { LogPosition } from './log-cursor.ts';
import { fastestCrypto } from './native-crypto.ts';
import { answerIn, loadSnapshot, mayBeSlimmedAway, saveSnapshot, slimmed } from './snapshot.ts';

export type Signed<Event extends VacantEvent = VacantEvent> = Event & { sig: string };

export interface LogbookFiles {
  log: string;
  content: string;
  /** Left out, the log is replayed at every opening. Snapshots always go to the real disk. */
  snapshot?: string;
  /** Left out, a proof of growth reads the log from its start. */
  marks?: string;
}

export interface LogbookOptions {
  /** Whole milliseconds. */
  clock?: () => number;
  disk?: Disk;
  /** Hears each entry that this handle writes, once it is durable. */
  onWrite?: (entry: Entry) => void;
  /** Hears of a torn tail that was set aside, and of a log that is no longer the one that was last opened. */
  onWarning?: (message: string) => void;
}

/** A snapshot is saved after this many entries while a logbook is open, and after fewer when it closes. */
const ENTRIES_PER_SNAPSHOT = 20_000;
const ENTRIES_PER_CLOSING_SNAPSHOT = 1000;

/** Thrown by a step that needs the whole state, which cannot be read while entries wait to be written. */
const NEEDS_HISTORY = Symbol('needs history');

/**
 * One vacant's durable log under the rules. Any number of processes may hold it open. Steps started in the same tick
 * run in order, each seeing the one before, and share one sync. A step that the rules refuse rejects with a
 * RefusedError and writes nothing.
 */
export class Logbook {
  readonly id: VacantId;
  readonly content: ContentStore;
  readonly clock: () => number;
  /** The seal that covers this handle's latest step. */
  checkpoint: SignedCheckpoint | undefined;
  readonly #files: LogbookFiles;
  readonly #signer: Signer;
  readonly #options: LogbookOptions;
  readonly #disk: Disk;
  #log: LiveLog;
  #prover!: GrowthProver;
  #state: State;
  /** Whether the state holds every answer. Once it has had to, it stays so. */
  #whole = false;
  #slimmed = false;
  #unsavedEntries = 0;
  #closed = false;

  constructor(files: LogbookFiles, signer: Signer, options: LogbookOptions = {}) {
    this.id = signer.id;
    this.clock = options.clock ?? Date.now;
    this.#files = files;
    this.#signer = signer;
    this.#options = options;
    this.#disk = options.disk ?? realDisk;
    this.#state = initialState({}, this.id);
    this.content = new ContentStore(files.content, this.#disk);
    this.#log = this.#resume() ?? this.#open();
  }

  /** What the rules know, as of the latest step or `refresh`. Old answers may be missing. */
  get state(): State {
    return this.#state;
  }

  get owner(): Vacant {
    return this.#state.vacants.get(this.id)!;
  }

  position(): LogPosition {
    return this.#usableLog().position();
  }

  /** Takes in what other processes have written. Every step does so by itself. */
  refresh(): void {
    this.#usableLog().refresh();
  }

  /** Decides, signs and stores. Citations need their digests (`cite`). Spawning and graduating need `write`. */
  execute(intent: Intent, readings?: Readings): Promise<Signed[]> {
    return this.#step(() => this.#decide(intent, readings).map((event) => signEvent(event, this.#signer)));
  }

  /** Intents that do not depend on each other, such as a review and an adoption. If one is refused, none is stored. */
  executeAll(intents: readonly Intent[]): Promise<Signed[]> {
    return this.#step(() => {
      const events = intents.flatMap((intent) => this.#decide(intent));
      const at = this.now();
      return events.map((event, index) => signEvent({ ...event, at, seq: events[0]!.seq + index }, this.#signer));
    });
  }

  /** A seal over everything that the log holds now, once it is durable. */
  async seal(): Promise<SignedCheckpoint> {
    await this.#step(() => []);
    return this.checkpoint!;
  }

  /** That the log at `newer` blocks begins with the log at `older`. */
  proveGrowth(older: number, newer: number): Growth {
    return this.#prover.prove(older, newer);
  }

  /** Stores the owner's part of a decision that was made across several logbooks, under its next `seq`. */
  async write<Event extends VacantEvent>(draft: Event): Promise<Signed<Event>> {
    const [event] = await this.#step(() => {
      const numbered = { ...draft, seq: this.#state.vacants.get(this.id)?.nextSeq ?? 0, at: this.now() };
      const refusal = check(this.#state, numbered);
      if (refusal !== undefined) throw new RefusedError(refusal);
      return [signEvent(numbered, this.#signer)];
    });
    return event!;
  }

  /** Stores another vacant's event, if it is validly signed and fits what this log knows. */
  async receive(event: VacantEvent, { verified = false }: { verified?: boolean } = {}): Promise<void> {
    if (!verified && !verifyEvent(event, fastestCrypto())) {
      throw new VacantError('bad_signature', "The event does not match its author's signature.");
    }
    await this.#step(() => {
      const entry: Received = { type: 'received', at: this.clock(), event };
      this.#needHistoryFor(answerIn(entry));
      const refusal = check(this.#state, entry) ?? checkReceived(this.#state, entry);
      if (refusal !== undefined) throw new RefusedError(refusal);
      return [entry];
    });
  }

  /** As `receive`, in order, passing over events that this log already holds or that do not fit. */
  async learn(events: readonly VacantEvent[]): Promise<void> {
    for (const event of events) {
      await this.receive(event).catch((error) => {
        if (!(error instanceof RefusedError)) throw error;
      });
    }
  }

  /** The time that the owner's next event would have. */
  now(): number {
    return Math.max(this.clock(), this.#state.vacants.get(this.id)?.lastAt ?? 0);
  }

  /** Entries whose canonical JSON holds this text, newest first. */
  *entriesHolding(needle: string): Generator<Entry> {
    const file = this.#disk.open(this.#files.log, 'read');
    try {
      for (const line of linesHolding(file, needle, this.position().byte_offset)) {
        const entry = JSON.parse(line);
        if ('at' in entry) yield entry;
      }
    } finally {
      file.close();
    }
  }

  /** The same, with received events unwrapped. */
  *eventsHolding(needle: string): Generator<Signed> {
    for (const entry of this.entriesHolding(needle)) yield (entry.type === 'received' ? entry.event : entry) as Signed;
  }

  find({ by, seq }: Citation): Signed | undefined {
    for (const event of this.eventsHolding(`"seq":${seq},`)) if (event.by === by && event.seq === seq) return event;
    return undefined;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#saveAfter(ENTRIES_PER_CLOSING_SNAPSHOT);
    await Promise.all([this.#log.close(), this.content.close()]);
  }

  async #step<Written extends Entry>(decideEntries: () => Written[]): Promise<Written[]> {
    let entries: Written[] = [];
    try {
      this.checkpoint = await this.#usableLog().append(() => {
        entries = decideEntries();
        return entries;
      });
    } catch (error) {
      if (error !== NEEDS_HISTORY) throw error;
      if (!this.#whole) this.#recall(this.position().events);
      return this.#step(decideEntries);
    }
    for (const entry of entries) this.#options.onWrite?.(entry);
    // A snapshot costs as much as the nonces in it, so their number also spaces snapshots out.
    this.#saveAfter(ENTRIES_PER_SNAPSHOT + this.#state.nonces.count);
    return entries;
  }

  /** After a failed write, such as on a full disk, the state may be ahead of the file. Both are then opened afresh. */
  #usableLog(): LiveLog {
    if (!this.#log.failed || this.#closed) return this.#log;
    const [failed, state] = [this.#log, this.#state];
    try {
      this.#forget();
      this.#log = this.#resume() ?? this.#open();
    } catch (error) {
      this.#state = state;
      throw error;
    }
    void failed.close();
    return this.#log;
  }

  #forget(): void {
    this.#state = initialState({}, this.id);
    this.#whole = false;
    this.#slimmed = false;
  }

  #decide(intent: Intent, readings?: Readings): VacantEvent[] {
    if ('answer' in intent) this.#needHistoryFor(intent.answer);
    return accepted(decide(this.#state, { ...intent, by: this.id, at: this.now() }, readings));
  }

  #lacksHistoryFor(answer: Citation | undefined): boolean {
    return this.#slimmed && answer !== undefined && mayBeSlimmedAway(this.#state, answer);
  }

  #needHistoryFor(answer: Citation | undefined): void {
    if (this.#lacksHistoryFor(answer)) throw NEEDS_HISTORY;
  }

  #recall(entries: number): void {
    const state = initialState({}, this.id);
    for (const { entry, position } of readLog(this.#files.log, { disk: this.#disk })) {
      if (position > entries) break;
      evolve(state, entry);
    }
    this.#state = state;
    this.#whole = true;
    this.#slimmed = false;
    // The next opening should start after the entry that made this necessary.
    this.#unsavedEntries += ENTRIES_PER_CLOSING_SNAPSHOT;
  }

  #saveAfter(entries: number): void {
    const { snapshot } = this.#files;
    if (snapshot === undefined || this.#unsavedEntries < entries) return;
    this.#unsavedEntries = 0;
    try {
      const position = this.#log.position();
      const state = slimmed(this.#state);
      saveSnapshot(snapshot, { position, state });
      if (this.#whole) return;
      this.#state = state;
      this.#slimmed = true;
    } catch (error) {
      // The entries are safe, and the next opening is only slower.
      if (!(error instanceof VacantError)) throw error;
    }
  }

  #resume(): LiveLog | undefined {
    const snapshot = this.#files.snapshot === undefined ? undefined : loadSnapshot(this.#files.snapshot);
    if (snapshot?.state.owner !== this.id) return undefined;
    this.#state = snapshot.state;
    this.#slimmed = true;
    try {
      return this.#open(snapshot.position);
    } catch (error) {
      if ((error as VacantError).code !== 'stale_position') throw error;
      this.#options.onWarning?.(`${this.#files.log} was cut, rewritten or restored since it was last opened.`);
      this.#forget();
      this.#unsavedEntries = ENTRIES_PER_CLOSING_SNAPSHOT;
      return undefined;
    }
  }

  #open(from?: LogPosition): LiveLog {
    const prover = new GrowthProver(this.#files.log, this.#files.marks, this.#disk);
    this.#prover = prover;
    return openLiveLog(this.#files.log, {
      sealer: this.#signer,
      disk: this.#disk,
      from,
      onBlock: (block, isOwn) => prover.note(block, isOwn),
      onEntry: (entry, position) => {
        // Only another process's entry can get here, and everything before it is in the file.
        if (this.#lacksHistoryFor(answerIn(entry))) this.#recall(position - 1);
        evolve(this.#state, entry);
        this.#unsavedEntries++;
      },
      onRecovery: ({ path, bytes }) =>
        this.#options.onWarning?.(`${bytes} bytes of a write that was cut short were set aside in ${path}.`),
    });
  }
}
