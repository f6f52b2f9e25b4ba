/** What a run leaves in VACANT_HOME. */

import { hash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { realDisk } from '../../store/disk.ts';
import { fileError } from '../../store/file-error.ts';
import { readStored, refuseNewer } from '../../store/stored-json.ts';
import { manifestOf, parseManifest, type Tree } from '../tree/tree.ts';
import type { AgentSpec } from './agent.ts';

const VERSION = 1;

/** What stays private: it is in no log or receipt. */
export interface RunRecord {
  workspace: string;
  agent: AgentSpec;
  prompt?: string;
  model?: string;
  suite?: string;
  read: readonly string[];
  fenced: boolean;
  timeout_ms: number | null;
}

/** The parts of an attempt that are too long, or too private, for its event. */
export interface AttemptNotes {
  /** The project's commit, from which a replay can take files that have since changed. */
  commit: string | null;
  discarded: string[];
  /** Where the frozen tree changed while the check ran. */
  tampered: string[];
  /** What went wrong with the last model call that failed, or the last request that was blocked. */
  proxy_fault: string | null;
}

export class RunFolder {
  readonly home: string;
  readonly id: string;
  readonly path: string;

  constructor(home: string, id: string) {
    this.home = home;
    this.id = id;
    this.path = join(home, 'runs', id);
  }

  file(name: 'run.json' | 'log.jsonl' | 'receipt.json' | 'signer.pem' | 'fault.txt' | 'bodies'): string {
    return join(this.path, name);
  }

  /** Counts from 1. */
  attempt(number: number): string {
    return join(this.path, `attempt-${number}`);
  }

  attempts(): string[] {
    return readdirSync(this.path).flatMap((name) => (name.startsWith('attempt-') ? join(this.path, name) : []));
  }

  create(record: RunRecord): void {
    realDisk.create(this.file('run.json'), versioned(record));
  }

  record(): RunRecord {
    return readVersioned(this.file('run.json'));
  }
}

export type AttemptFile =
  | 'notes.json'
  | 'records.json'
  | 'change.patch'
  | 'commits.bundle'
  | 'agent.txt'
  | 'baseline.txt'
  | 'check.txt'
  | 'feedback.txt';

export function attemptFile(attempt: string, name: AttemptFile): string {
  return join(attempt, name);
}

export function ifExists(path: string): string | null {
  return existsSync(path) ? path : null;
}

export function writePrivate(path: string, content: string | Uint8Array): void {
  try {
    writeFileSync(path, content, { mode: 0o600 });
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

export function versioned(content: object): Buffer {
  return Buffer.from(`${JSON.stringify({ version: VERSION, ...content })}\n`);
}

export function readVersioned<Content>(path: string): Content {
  const content = readStored(path);
  refuseNewer(path, content.version, VERSION);
  if (content.version === VERSION) return content as Content;
  throw new VacantError('damaged_run', `${path} is damaged: it is not JSON with a version.`);
}

/** Ids sort by time: the UTC date, the time, and milliseconds with three random digits. */
export function newRunId(): string {
  const [, date, time, milliseconds] = /(\d{8})T(\d{6})\.(\d{3})/.exec(new Date().toISOString().replace(/[-:]/g, ''))!;
  return `${date}-${time}-${milliseconds}${randomBytes(2).toString('hex').slice(1)}`;
}

/** Keeps the list of a tree's paths and digests, which runs on the same tree share. Returns the tree's hash. */
export function keepTree(home: string, tree: Tree): string {
  const manifest = manifestOf(tree);
  const digest = hash('sha256', manifest);
  const path = join(home, 'trees', digest);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  if (statSync(path, { throwIfNoEntry: false })?.size !== manifest.length) writePrivate(path, manifest);
  return digest;
}

export function keptTree(home: string, digest: string): Tree | undefined {
  const path = join(home, 'trees', digest);
  const manifest = existsSync(path) ? readFileSync(path) : undefined;
  return manifest && hash('sha256', manifest) === digest ? parseManifest(manifest) : undefined;
}

/** Newest first. */
export function listRuns(home: string): RunFolder[] {
  const ids = existsSync(join(home, 'runs')) ? readdirSync(join(home, 'runs')) : [];
  const runs = ids
    .sort()
    .reverse()
    .map((id) => new RunFolder(home, id));
  return runs.filter((run) => existsSync(run.file('log.jsonl')));
}

/** The runs that a word may mean: an id, the start or the end of one, or `last`. */
function runsNamed(home: string, word: string): RunFolder[] {
  const runs = listRuns(home);
  if (word === 'last') return runs.slice(0, 1);
  return runs.filter(({ id }) => word.length >= 4 && (id.startsWith(word) || id.endsWith(word)));
}

export function findRun(home: string, word: string): RunFolder {
  const [run, other] = runsNamed(home, word);
  if (run === undefined)
    throw new VacantError('unknown_run', `There is no run "${word}" in ${home}. "vacant runs" lists them.`);
  if (other === undefined) return run;
  throw new VacantError(
    'ambiguous_run',
    `"${word}" fits both ${run.id} and ${other.id}. Give more of the id.`,
    'usage',
  );
}
