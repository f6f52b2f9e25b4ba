import { existsSync, readFileSync } from 'node:fs';
import type { GateEvent } from '../../engine/gate-events.ts';
import { attemptsIn } from '../../engine/rules/gate-verdict.ts';
import { type FileChange, fileChanges, loadChange } from '../change/change.ts';
import { LEVEL_CLAIMS, type RunSummary, summarise } from '../receipt/statement.ts';
import { explainReason } from './explain-reason.ts';
import { movingRun } from './project-lock.ts';
import { type AttemptNotes, attemptFile, ifExists, type RunFolder, readVersioned } from './run-folder.ts';
import { isRunning } from './scratch.ts';

/** `half_applied`: the process died while it changed the project. `killed`: it died at any other time. */
export type RunState = 'running' | 'finished' | 'undone' | 'killed' | 'half_applied';

export interface RunListing extends Omit<RunSummary, 'reason'> {
  /** With the verdict, `null` until the run is decided. */
  reason: RunSummary['reason'] | null;
  state: RunState;
  started_at: string;
  workspace: string;
  files_changed: number | null;
  /** Whether the change was put in the project: it was delivered, or the user took it unchecked. */
  applied: boolean;
}

export interface RunReport extends RunListing {
  /** The reason, in words. */
  message: string | null;
  /** What the level proves. */
  claim: string | null;
  agent_exit_code: number | null;
  changes: FileChange[];
  /** Changes to ignored or withheld paths, which were neither checked nor applied. */
  discarded: string[];
  /** These are paths of files. */
  receipt: string | null;
  public_key: string | null;
  patch: string | null;
  bundle: string | null;
  log: string;
}

function stateOf(run: RunFolder, events: readonly GateEvent[], workspace: string): RunState {
  const last = events.at(-1)!.type;
  const ended = last === 'gate.undone' ? 'undone' : last === 'gate.decided' ? 'finished' : undefined;
  const moving = movingRun(run.home, workspace) === run.id;
  if (ended !== undefined && !moving) return ended;
  if (isRunning(run.home, run.id)) return 'running';
  return moving ? 'half_applied' : 'killed';
}

export function readListing(run: RunFolder, events: readonly GateEvent[]): RunListing {
  const { workspace } = run.record();
  const decided = events.some(({ type }) => type === 'gate.decided');
  return {
    ...summarise(events),
    ...(decided ? {} : { verdict: null, reason: null }),
    state: stateOf(run, events, workspace),
    started_at: new Date(events[0]!.at).toISOString(),
    workspace,
    files_changed: attemptsIn(events).at(-1)?.files_changed ?? null,
    applied: events.some((event) => event.type === 'gate.applied' && event.conflicts.length === 0),
  };
}

export function readNotes(attempt: string): AttemptNotes | undefined {
  const path = attemptFile(attempt, 'notes.json');
  return existsSync(path) ? readVersioned(path) : undefined;
}

export function readText(path: string): string | null {
  return existsSync(path) ? readFileSync(path, 'utf8') : null;
}

export function readReport(run: RunFolder, events: readonly GateEvent[]): RunReport {
  const listing = readListing(run, events);
  const attempt = run.attempt(listing.attempts);
  const { discarded = [], tampered = [], proxy_fault = null } = readNotes(attempt) ?? {};
  const particulars = { fault: readText(run.file('fault.txt')), proxy_fault, tampered };
  return {
    ...listing,
    message: listing.reason && explainReason(listing.reason, events, particulars),
    claim: listing.level && LEVEL_CLAIMS[listing.level],
    agent_exit_code: attemptsIn(events).at(-1)?.agent_exit_code ?? null,
    changes: fileChanges(loadChange(attempt)?.changes ?? []),
    discarded,
    receipt: ifExists(run.file('receipt.json')),
    public_key: ifExists(run.file('signer.pem')),
    patch: listing.files_changed ? attemptFile(attempt, 'change.patch') : null,
    bundle: ifExists(attemptFile(attempt, 'commits.bundle')),
    log: run.file('log.jsonl'),
  };
}
