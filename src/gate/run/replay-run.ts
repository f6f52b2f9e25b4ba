import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GateOpened } from '../../engine/gate-events.ts';
import { attemptsIn } from '../../engine/rules/gate-verdict.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { startProxy } from '../../net/proxy/proxy.ts';
import type { Divergence, Exchange } from '../../net/proxy/records.ts';
import { openFence } from '../fence/open-fence.ts';
import { pathText } from '../tree/byte-path.ts';
import { differingPaths, treeHash } from '../tree/tree.ts';
import { freeze } from '../workspace/freeze.ts';
import { makeWorkingCopy } from '../workspace/working-copy.ts';
import { agentFor } from './agent.ts';
import { readRecords } from './details.ts';
import { type GateOptions, realFolder, realHome } from './gate-options.ts';
import { launchAgent } from './launch-agent.ts';
import { readNotes, readText } from './report.ts';
import { rewind } from './rewind.ts';
import { attemptFile, keptTree, newRunId, type RunFolder } from './run-folder.ts';
import { readEvents } from './run-log.ts';
import { claimScratch } from './scratch.ts';
import { placeSuite } from './suite.ts';

export interface ReplayReport {
  run_id: string;
  attempt: number;
  same_tree: boolean;
  recorded_tree: string;
  replayed_tree: string;
  differing_paths: string[];
  requests_recorded: number | null;
  requests_seen: number;
  divergences: Divergence[];
}

export type ReplayOptions = Pick<GateOptions, 'env' | 'signal' | 'onOutput'> & { workspace?: string };

/** Runs a run's last attempt again against its recorded responses. It reaches no upstream and changes no project. */
export async function replayRun(run: RunFolder, options: ReplayOptions): Promise<ReplayReport> {
  const { env, signal, onOutput = () => {} } = options;
  const home = realHome(run.home);
  const record = run.record();
  const events = readEvents(run);
  if (events.some((event) => event.type === 'gate.opened' && event.channel === 'install')) {
    throw new VacantError('nothing_recorded', `Run ${run.id} was only observed, so it has no model calls to replay.`);
  }
  if (record.agent.mode === 'interactive') {
    throw new VacantError('nothing_recorded', `Run ${run.id} was interactive, and what was typed is not recorded.`);
  }
  const attempts = attemptsIn(events);
  const attempt = attempts.at(-1);
  if (attempt === undefined) throw new VacantError('nothing_recorded', `Run ${run.id} has no attempt to replay.`);
  const folder = run.attempt(attempts.length);
  const [before, after] = [attempt.tree_before, attempt.tree_after].map((digest) => keptTree(home, digest));
  const recordsIntact =
    hash('sha256', readFileSync(attemptFile(folder, 'records.json'))) === attempt.traffic.records_sha256;
  if (!before || !after || !recordsIntact) {
    throw new VacantError(
      'recording_damaged',
      `The files of run ${run.id} no longer match its log, so it cannot be replayed.`,
    );
  }
  const replay = readRecords(folder).records.filter(
    (entry): entry is Exchange => entry.kind === 'call' || entry.kind === 'lookup',
  );
  const workspace = realFolder(
    options.workspace ?? record.workspace,
    options.workspace ? '--workspace' : "The run's project",
  );
  const { read, suite, prompt, model } = record;
  const hidden = suite !== undefined && existsSync(suite) ? [home, suite] : [home];
  const fence = await openFence({
    kind: record.fenced ? undefined : 'none',
    env,
    hidden,
    read,
    project: record.workspace,
  });
  const scratch = claimScratch(home, newRunId(), fence);
  const { pool } = scratch;
  try {
    const { allow_change: allowChange, check } = events[0] as GateOpened;
    const placed = suite === undefined ? undefined : placeSuite(suite, workspace, check ?? '');
    const copy = await makeWorkingCopy({
      workspace,
      scratch: scratch.work,
      home,
      env,
      fence,
      pool,
      allowChange,
      read,
      suite: placed,
    });
    await rewind(copy, before, readNotes(folder)?.commit ?? null);
    const source = { replay, bodies: run.file('bodies') };
    const proxy = await startProxy({ source, bodies: join(scratch.work, 'bodies'), env, model });
    const { records } = await launchAgent(fence, proxy, copy, {
      ...{ agent: agentFor(record.agent), prompt, model, signal, onOutput },
      feedback: readText(attemptFile(folder, 'feedback.txt')) ?? undefined,
      settings: join(scratch.shared, 'settings'),
      timeoutMs: record.timeout_ms ?? Infinity,
    }).finally(() => proxy.close());
    signal?.throwIfAborted();
    const { tree } = await freeze(copy);
    const differing = differingPaths(tree, after);
    return {
      run_id: run.id,
      attempt: attempts.length,
      same_tree: differing.length === 0,
      recorded_tree: attempt.tree_after,
      replayed_tree: treeHash(tree),
      differing_paths: differing.map(pathText),
      requests_recorded: attempt.traffic.requests_seen,
      requests_seen: records.filter(({ kind }) => kind === 'call').length,
      divergences: proxy.divergences(),
    };
  } finally {
    await scratch.release();
  }
}
