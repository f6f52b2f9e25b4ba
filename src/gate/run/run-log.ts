import { join } from 'node:path';
import { makeProfile } from '../../engine/digest.ts';
import type { GateEvent } from '../../engine/gate-events.ts';
import { utf8 } from '../../log/bytes.ts';
import type { SignedCheckpoint } from '../../log/checkpoint.ts';
import type { Signer } from '../../log/crypto.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { realDisk } from '../../store/disk.ts';
import { readLog } from '../../store/follow-log.ts';
import { createLiveLog } from '../../store/live-log.ts';
import { LogCursor } from '../../store/log-cursor.ts';
import { Logbook } from '../../store/logbook.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import type { RunFolder } from './run-folder.ts';

type Draft<Event = GateEvent> = Event extends GateEvent ? Omit<Event, 'by' | 'seq' | 'at' | 'sig'> : never;

/**
 * A run signs with a key of its own, so that its log can be handed over whole and never competes with the operator's
 * logbook for a `seq`. The key is derived from the operator's, and is stored nowhere.
 */
function runSigner(operator: Signer, { id }: RunFolder): Signer {
  const crypto = fastestCrypto();
  return crypto.signer(crypto.sha256(operator.sign(utf8(`vacant-run-key-v1\n${id}`))));
}

export class RunLog {
  readonly #book: Logbook;

  constructor(run: RunFolder, operator: Signer) {
    const files = { log: run.file('log.jsonl'), content: join(run.path, 'content.jsonl') };
    this.#book = new Logbook(files, runSigner(operator, run));
  }

  static async create(run: RunFolder, operator: Signer, opened: Draft & { type: 'gate.opened' }): Promise<RunLog> {
    createLiveLog(run.file('log.jsonl'), { origin: `vacant-run/${run.id}`, sealer: runSigner(operator, run) });
    const log = new RunLog(run, operator);
    const profile = makeProfile({ substrates: ['gate'] });
    await Promise.all([
      log.#book.execute({ type: 'create', label: run.id, profile, controller: operator.id }),
      log.add(opened),
    ]);
    return log;
  }

  get events(): GateEvent[] {
    return this.#book.state.vacants.get(this.#book.id)?.dealings?.gateEvents ?? [];
  }

  /** Signs and syncs the events, under one seal. */
  async add(...drafts: Draft[]): Promise<void> {
    await Promise.all(drafts.map((draft) => this.#book.write({ ...draft, by: this.#book.id, seq: 0, at: 0 })));
  }

  close(): Promise<void> {
    return this.#book.close();
  }
}

export function readEvents(run: RunFolder): GateEvent[] {
  const entries = Array.from(readLog(run.file('log.jsonl')), ({ entry }) => entry);
  const events = entries.filter((entry): entry is GateEvent => entry.type.startsWith('gate.'));
  if (events[0]?.type === 'gate.opened') return events;
  throw new VacantError('empty_run', `Run ${run.id} has recorded nothing. If it was killed, delete ${run.path}.`);
}

export function lastCheckpoint(run: RunFolder): SignedCheckpoint {
  const file = realDisk.open(run.file('log.jsonl'), 'read');
  try {
    return [...new LogCursor(run.file('log.jsonl'), file, fastestCrypto()).advance()].at(-1)!.checkpoint;
  } finally {
    file.close();
  }
}
