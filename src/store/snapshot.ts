import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Citation, Entry } from '../engine/events.ts';
import { RULES_VERSION } from '../engine/rule-params.ts';
import { dealingsOf, initialState, type State, stranger, type Vacant } from '../engine/state.ts';
import type { LogPosition } from './log-cursor.ts';
import { openRunWriter } from './run-writer.ts';

/** The rules' state at a seal. It is a cache: without it, or with one that does not fit, the log is replayed. */
export interface Snapshot {
  position: LogPosition;
  state: State;
}

/** Raise it when the same fields of the state come to mean something else. */
const SNAPSHOT_VERSION = 1;
const DIGEST_BYTES = 32;
/** How many of each vacant's answers a slimmed state keeps. */
const RECENT_ANSWERS = 256;

/** A release whose state has other fields or defaults gets another digest, and so ignores this one's snapshots. */
function digestOf(body: Uint8Array): Buffer {
  const state = initialState();
  const vacant = stranger(state, '');
  const layout = JSON.stringify([SNAPSHOT_VERSION, RULES_VERSION, state, vacant, dealingsOf(vacant)]);
  return hash('sha256', layout + hash('sha256', body), 'buffer');
}

export function saveSnapshot(path: string, snapshot: Snapshot): void {
  const body = serialize(snapshot);
  const writer = openRunWriter(dirname(path), basename(path), { secret: true });
  writer.write(digestOf(body));
  writer.write(body);
  writer.commit();
}

export function loadSnapshot(path: string): Snapshot | undefined {
  try {
    const bytes = readFileSync(path);
    const body = bytes.subarray(DIGEST_BYTES);
    return digestOf(body).equals(bytes.subarray(0, DIGEST_BYTES)) ? deserialize(body) : undefined;
  } catch {
    return undefined;
  }
}

/** The state without old answers, and without callers of whom nothing else is known. It shares the rest. */
export function slimmed(state: State): State {
  const vacants = new Map<string, Vacant>();
  for (const vacant of state.vacants.values()) {
    if (!isPasserBy(vacant)) vacants.set(vacant.id, { ...vacant, answers: vacant.answers.slice(-RECENT_ANSWERS) });
  }
  return { ...state, vacants };
}

function isPasserBy({ foreign, profile, haloVersion, openCalls, answers, dealings }: Vacant): boolean {
  const records = profile.substrates.length + haloVersion + openCalls.length + answers.length;
  return foreign && records === 0 && dealings === null;
}

/** The answer that the rules look up to judge or apply this entry. */
export function answerIn(entry: Entry): Citation | undefined {
  const event = entry.type === 'received' ? entry.event : entry;
  return event.type === 'call.answered' ? event : 'answer' in event ? event.answer : undefined;
}

export function mayBeSlimmedAway(state: State, { by, seq }: Citation): boolean {
  const answers = state.vacants.get(by)?.answers;
  return answers !== undefined && answers.length >= RECENT_ANSWERS && seq < answers[0]!.seq;
}
