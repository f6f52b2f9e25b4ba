import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { FenceFindings } from '../../engine/gate-events.ts';
import { type Attempt, checkRefusal } from '../../engine/rules/gate-verdict.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { RecordingProxy } from '../../net/proxy/proxy.ts';
import type { ProxyRecord } from '../../net/proxy/records.ts';
import { defineCheck } from '../check/check-definition.ts';
import { whyCheckCannotRun } from '../check/missing-check.ts';
import type { Protection } from '../check/protected-files.ts';
import { asYardstick, type CheckRun, type CheckSpec, runCheck } from '../check/run-check.ts';
import type { Fence } from '../fence/fence.ts';
import { probeFence } from '../fence/probe-fence.ts';
import { explainCalls } from '../hooks/explain-calls.ts';
import { trafficOf } from '../hooks/traffic.ts';
import { toBytePath } from '../tree/byte-path.ts';
import { readSmallFile } from '../tree/read-item.ts';
import { differingPaths, type Tree } from '../tree/tree.ts';
import { makeWorkingCopy, type Suite, viewOf, type WorkingCopy } from '../workspace/working-copy.ts';
import { measureWork } from './accept.ts';
import type { Agent } from './agent.ts';
import { DEFAULT_CHECK_TIMEOUT_MS, type GateOptions } from './gate-options.ts';
import { launchAgent } from './launch-agent.ts';
import { type AttemptNotes, attemptFile, keepTree, type RunFolder, versioned, writePrivate } from './run-folder.ts';
import type { Scratch } from './scratch.ts';

/** What a run's attempts share. */
export interface Rig {
  options: GateOptions;
  run: RunFolder;
  agent: Agent;
  fence: Fence;
  proxy: RecordingProxy;
  scratch: Scratch;
  keyPath: string;
  suite?: Suite;
  timeLeftMs: number;
  /** Holds for as long as the user leaves the project alone. */
  baseline?: CheckRun & { tree: Tree };
  /** An attended run keeps its first copy, so that the user goes back to the work as they left it. */
  kept?: Ready;
}

interface Ready {
  copy: WorkingCopy;
  findings: FenceFindings;
  baseline: CheckRun | undefined;
  definition: Protection['definition'];
}

const NOT_PROBED: FenceFindings = { proxy_reachable: null, decoy_unreachable: null, key_unreadable: null };
const MAX_DISCARDED = 1000;

/** One try, from a fresh copy to the second hash. */
export async function makeAttempt(rig: Rig, number: number, feedback: string | undefined): Promise<Attempt> {
  const { options, run, agent, fence, proxy } = rig;
  const { prompt, model, signal, protect = [], allowChange = [] } = options;
  const folder = run.attempt(number);
  const scratch = join(rig.scratch.work, String(number));
  for (const path of [folder, scratch]) mkdirSync(path, { mode: 0o700 });
  const check: CheckSpec | undefined =
    options.check === null
      ? undefined
      : {
          command: options.check,
          timeoutMs: options.checkTimeoutMs ?? DEFAULT_CHECK_TIMEOUT_MS,
          signal,
        };
  const resumed = rig.kept !== undefined;
  const ready = rig.kept ?? (await getReady(rig, scratch, check));
  if (options.attend) rig.kept = ready;
  const { copy, findings, baseline, definition } = ready;
  if (baseline) writePrivate(attemptFile(folder, 'baseline.txt'), baseline.output);
  if (feedback !== undefined) writePrivate(attemptFile(folder, 'feedback.txt'), feedback);

  const startedMs = performance.now();
  const settings = join(rig.scratch.shared, `settings-${resumed ? 1 : number}`);
  const onOutput = options.onOutput ?? (() => {});
  const launch = { agent, prompt, model, feedback, settings, resumed, timeoutMs: rig.timeLeftMs, signal, onOutput };
  const { exitCode, output, records, budget, discarded } = await launchAgent(fence, proxy, copy, launch);
  rig.timeLeftMs -= performance.now() - startedMs;
  writePrivate(attemptFile(folder, 'agent.txt'), output);
  const calls = explainCalls(records, agent.readHook);
  const recorded = versioned({ records, explained_by: calls.map(({ explained_by }) => explained_by) });
  writePrivate(attemptFile(folder, 'records.json'), recorded);

  const protection = { protect, allowChange, definition };
  const work = await measureWork(fence, copy, {
    folder,
    check: signal?.aborted ? undefined : check,
    protection,
    budget,
    checksUnchanged: options.sameAnswerCounts && exitCode === 0,
  });
  const notes: AttemptNotes = {
    commit: copy.repository?.commit ?? null,
    discarded: [...work.discarded, ...discarded].sort().slice(0, MAX_DISCARDED),
    tampered: work.tampered,
    proxy_fault: lastFault(records),
  };
  writePrivate(attemptFile(folder, 'notes.json'), versioned(notes));
  return {
    ...work.facts,
    fence: findings,
    traffic: { ...trafficOf(records, calls, agent.readHook), records_sha256: hash('sha256', recorded) },
    agent_exit_code: exitCode,
    baseline: baseline ? asYardstick(baseline, work.checked) : null,
  };
}

/** Copies the project and runs the check on it, while the fence is being probed. */
async function getReady(rig: Rig, scratch: string, check: CheckSpec | undefined): Promise<Ready> {
  const { workspace, home, env, signal: stop, allowChange = [], read = [] } = rig.options;
  const broken = new AbortController();
  const signal = AbortSignal.any([broken.signal, ...(stop ? [stop] : [])]);
  let probing: Promise<FenceFindings> | undefined;
  const copying = makeWorkingCopy({
    ...{ workspace, scratch, home, env, allowChange, read },
    ...{ fence: rig.fence, pool: rig.scratch.pool, suite: rig.suite },
    onMountsKnown(copy) {
      probing = probe(rig, copy);
      probing.catch(() => broken.abort());
    },
  });
  const baselining = copying.then(async (copy) => {
    const running = check && runBaseline(rig, copy, { ...check, signal });
    const keeping = setImmediate().then(() => keepTree(home, copy.tree));
    const [baseline, keptAs] = await Promise.all([running, keeping]);
    copy.keptAs = keptAs;
    return baseline;
  });
  await Promise.allSettled([baselining]);
  await Promise.allSettled([probing]);
  stop?.throwIfAborted();
  const copy = await copying;
  const definition = defineCheck(check?.command ?? '', workspace, (path) =>
    copy.files.has(toBytePath(path)) ? (readSmallFile(join(copy.root, path)) ?? '') : undefined,
  );
  return { copy, findings: await probing!, baseline: await baselining, definition };
}

async function probe({ fence, proxy, keyPath }: Rig, copy: WorkingCopy): Promise<FenceFindings> {
  if (fence.kind === 'none') return NOT_PROBED;
  const { holds, fault, ...findings } = await probeFence(fence, { ...viewOf(copy, 'write'), outlet: proxy, keyPath });
  if (holds) return findings;
  throw new VacantError('fence_probe_failed', `The fence does not hold, so the agent was not started. ${fault}`);
}

async function runBaseline(rig: Rig, copy: WorkingCopy, check: CheckSpec): Promise<CheckRun> {
  if (rig.baseline !== undefined && differingPaths(rig.baseline.tree, copy.tree).length === 0) return rig.baseline;
  const checked = await runCheck(rig.fence, copy, check);
  const missing = whyCheckCannotRun(check.command, checked, copy.allowChange);
  if (missing) throw new VacantError('check_not_found', missing);
  const refusal = checkRefusal(checked.result, null);
  if (refusal === undefined)
    rig.options.onNote?.('The check already passes, so it cannot show that the task was done.');
  if (refusal === 'check_timed_out')
    rig.options.onNote?.('The check ran out of time on the unchanged project (--check-timeout).');
  rig.baseline = { ...checked, tree: copy.tree };
  return rig.baseline;
}

function lastFault(records: readonly ProxyRecord[]): string | null {
  const failed = records.findLast((record) => record.kind === 'call' && record.fault !== null);
  if (failed?.kind === 'call') return failed.fault;
  const blocked = records.findLast((record) => record.kind === 'blocked');
  if (blocked?.reason === 'no_upstream')
    return `There is no upstream for ${blocked.target}: set a key, or pass --upstream URL.`;
  return blocked ? `The proxy blocked ${blocked.target} (${blocked.reason.replaceAll('_', ' ')}).` : null;
}
