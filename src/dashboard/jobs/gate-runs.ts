import { existsSync } from 'node:fs';
import { type RunDetails, readDetails } from '../../gate/run/details.ts';
import { listings } from '../../gate/run/listings.ts';
import type { RunListing } from '../../gate/run/report.ts';
import { findRun, listRuns } from '../../gate/run/run-folder.ts';
import { readEvents } from '../../gate/run/run-log.ts';
import { peekHeader } from '../../store/find-logs.ts';
import { findIdentity, listIdentities, OPERATOR } from '../../store/home.ts';
import type { JobContext, Query } from '../protocol.ts';

/** The keys that are this home's own. A receipt is trusted from the operator alone, as `vacant verify` has it. */
export interface Signers {
  receipts: string[];
  logs: string[];
}

const MOST_RUNS = 200;

export function gateRuns(_: Query, { home }: JobContext): { runs: RunListing[]; damaged: string[]; more: boolean } {
  const runs: RunListing[] = [];
  const damaged: string[] = [];
  for (const listing of listings(home, undefined, (message) => damaged.push(message))) {
    if (runs.length === MOST_RUNS) return { runs, damaged, more: true };
    runs.push(listing);
  }
  return { runs, damaged, more: false };
}

export function gateRun({ id = 'last' }: Query, { home }: JobContext): RunDetails {
  const run = findRun(home, id);
  return readDetails(run, readEvents(run));
}

export function signers(_: Query, { home }: JobContext): Signers {
  const operator = findIdentity(home, OPERATOR);
  const runLogs = listRuns(home)
    .map((run) => run.file('log.jsonl'))
    .filter(existsSync);
  return {
    receipts: operator === undefined ? [] : [operator.id],
    logs: [...listIdentities(home).map(({ id }) => id), ...runLogs.flatMap((path) => peekHeader(path)?.key ?? [])],
  };
}
