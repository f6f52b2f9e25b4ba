import { hash } from 'node:crypto';
import { join } from 'node:path';
import { FAULTS, type Fault } from '../../engine/gate-events.ts';
import { type Attempt, isFenced, reasonOf, workRefusal } from '../../engine/rules/gate-verdict.ts';
import type { Signer } from '../../log/crypto.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { type RecordingProxy, startProxy } from '../../net/proxy/proxy.ts';
import { upstreamOrigins } from '../../net/proxy/upstreams.ts';
import { ensureOperator } from '../../store/create-identity.ts';
import { fileError } from '../../store/file-error.ts';
import { loadSigner } from '../../store/home.ts';
import type { Fence } from '../fence/fence.ts';
import { openFence } from '../fence/open-fence.ts';
import { removeTree } from '../workspace/remove-tree.ts';
import { agentFor } from './agent.ts';
import { makeAttempt, type Rig } from './attempt.ts';
import { attendAttempts } from './attend.ts';
import { conclude } from './conclude.ts';
import { explainRefusal } from './explain-reason.ts';
import { feedbackFor } from './feedback.ts';
import { DEFAULT_TIMEOUT_MS, type GateOptions, settle } from './gate-options.ts';
import { filesNamedIn } from './named-files.ts';
import { checkProjectWhole } from './project-lock.ts';
import { requireUpstream } from './reach-upstream.ts';
import { recheckWithUserEdits } from './recheck.ts';
import { type RunReport, readReport } from './report.ts';
import { newRunId, RunFolder, writePrivate } from './run-folder.ts';
import { RunLog } from './run-log.ts';
import { claimScratch } from './scratch.ts';
import { holdSuite, placeSuite } from './suite.ts';

/** Runs an agent behind the gate. Bad options throw; whatever goes wrong after that is a verdict. */
export async function runGate(given: GateOptions): Promise<RunReport> {
  const settled = settle(given);
  const read = [...new Set([...(settled.read ?? []), ...filesNamedIn(settled.agent.command, settled)])];
  const options = { ...settled, read };
  const { home, env, workspace, suite, model, upstreams, maxRequests, maxTokens, allowHosts } = options;
  const hidden = [home, ...(suite === undefined ? [] : [suite]), ...(options.hidden ?? [])];
  const [fence, identity] = await Promise.all([
    openFence({ kind: options.fence, env, hidden, read, project: workspace }).catch(ifUnavailable),
    ensureOperator(home),
    checkProjectWhole(home, workspace),
  ]);
  const run = new RunFolder(home, newRunId());
  const operator = loadSigner(identity);
  if (fence instanceof VacantError) return recordRun(run, options, operator, null, () => Promise.reject(fence));

  const scratch = claimScratch(home, run.id, fence);
  let proxy: RecordingProxy | undefined;
  try {
    proxy = await startProxy({
      source: { upstreams },
      bodies: run.file('bodies'),
      env,
      model,
      maxRequests,
      maxTokens,
      allowHosts,
    });
    const held =
      suite === undefined
        ? undefined
        : await holdSuite(placeSuite(suite, workspace, options.check ?? ''), scratch.work);
    const rig: Rig = {
      ...{ options, run, fence, proxy, scratch },
      agent: agentFor(options.agent),
      keyPath: join(identity.folder, 'key.json'),
      suite: held,
      timeLeftMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    };
    return await recordRun(run, options, operator, held?.sha256 ?? null, (log) =>
      options.attend ? attendAttempts(rig, log, options.attend) : makeAttempts(rig, log),
    );
  } finally {
    await Promise.all([proxy?.close(), scratch.release()]);
  }
}

/** Opens the run's log, lets `work` add its attempts, and concludes whatever came of them. */
async function recordRun(
  run: RunFolder,
  options: GateOptions,
  operator: Signer,
  suite_sha256: string | null,
  work: (log: RunLog) => Promise<unknown>,
): Promise<RunReport> {
  const { workspace, agent, prompt, model, suite, read = [], timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const timeout_ms = timeoutMs === Infinity ? null : timeoutMs;
  run.create({ workspace, agent, prompt, model, suite, read, timeout_ms, fenced: options.fence !== 'none' });
  const log = await RunLog.create(run, operator, {
    type: 'gate.opened',
    run_id: run.id,
    channel: options.channel ?? 'run',
    enforcement: options.enforcement ?? 'gated',
    agent: agentFor(agent).name,
    task_sha256: hash('sha256', JSON.stringify([agent.command, prompt ?? null])),
    check: options.check,
    suite_sha256,
    protect: [...(options.protect ?? [])],
    allow_change: [...(options.allowChange ?? [])],
    upstreams: upstreamOrigins(options.upstreams),
    allowed_hosts: [...(options.allowHosts ?? [])],
    read_paths: [...read],
    require_level: options.requireLevel ?? null,
  });
  try {
    const ending = await work(log).catch((cause) => {
      const { fault, message } = faultOf(cause, options);
      writePrivate(run.file('fault.txt'), message);
      return log.add({ type: 'gate.failed', fault });
    });
    await conclude(run, log, operator, options.onNote, { applyUnchecked: ending === 'apply' });
    return readReport(run, log.events);
  } finally {
    await log.close();
  }
}

/** A fence that cannot be built is a verdict, so it waits until there is a log. */
function ifUnavailable(error: VacantError): VacantError | Fence {
  if (error.code === 'fence_unavailable') return error;
  throw error;
}

async function makeAttempts(rig: Rig, log: RunLog): Promise<void> {
  const { attempts = 1, check, suite, signal, onNote } = rig.options;
  await requireUpstream(rig.options.upstreams);
  let feedback: string | undefined;
  for (let number = 1; ; number++) {
    const attempt = await makeAttempt(rig, number, feedback);
    await log.add({ type: 'gate.attempted', ...attempt });
    await recheckWithUserEdits(rig, log);
    signal?.throwIfAborted();
    if (check === null || number >= attempts || !deservesRetry(attempt, log)) return;
    onNote?.(`Attempt ${number} of ${attempts} was refused. ${explainRefusal(attempt)}`);
    feedback = feedbackFor(attempt, rig.run.attempt(number), check, suite !== undefined);
    await removeTree(join(rig.scratch.work, String(number)));
  }
}

/** Another try can mend the work, but not a spent budget or the surroundings. */
function deservesRetry(attempt: Attempt, log: RunLog): boolean {
  const [refusal, reason] = [workRefusal(attempt), reasonOf(log.events)];
  if (refusal === undefined || refusal === 'budget_exhausted') return false;
  return reason === refusal || (reason === 'no_model_calls' && isFenced(attempt) && attempt.files_changed > 0);
}

function faultOf(cause: unknown, { signal, workspace }: GateOptions): { fault: Fault; message: string } {
  if (signal?.aborted) return { fault: 'interrupted', message: 'The run was stopped.' };
  const error = fileError(cause, 'use', (cause as NodeJS.ErrnoException).path ?? workspace);
  if (!(error instanceof VacantError)) throw error;
  const fault = error.code === 'cannot_start' ? 'agent_not_started' : FAULTS.find((name) => name === error.code);
  return { fault: fault ?? 'gate_error', message: error.message };
}
