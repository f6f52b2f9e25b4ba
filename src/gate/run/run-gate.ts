import { hash } from 'node:crypto';
import { join } from 'node:path';
import { FAULTS, type Fault } from '../../engine/gate-events.ts';
import { type Attempt, isFenced, reasonOf, workRefusal } from '../../engine/rules/gate-verdict.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { startProxy } from '../../net/proxy/proxy.ts';
import { upstreamOrigins } from '../../net/proxy/upstreams.ts';
import { ensureOperator } from '../../store/create-identity.ts';
import { fileError } from '../../store/file-error.ts';
import { loadSigner } from '../../store/home.ts';
import type { Fence } from '../fence/fence.ts';
import { openFence } from '../fence/open-fence.ts';
import { removeTree } from '../workspace/remove-tree.ts';
import { agentFor } from './agent.ts';
import { makeAttempt, type Rig } from './attempt.ts';
import { conclude } from './conclude.ts';
import { explainRefusal } from './explain-reason.ts';
import { feedbackFor } from './feedback.ts';
import { DEFAULT_TIMEOUT_MS, type GateOptions, settle } from './gate-options.ts';
import { filesNamedIn } from './named-files.ts';
import { checkProjectWhole } from './project-lock.ts';
import { type RunReport, readReport } from './report.ts';
import { createRunFolder, newRunId, writePrivate } from './run-folder.ts';
import { RunLog } from './run-log.ts';
import { claimScratch } from './scratch.ts';
import { holdSuite } from './suite.ts';

/** Runs an agent behind the gate. Bad options throw; whatever goes wrong after that is a verdict. */
export async function runGate(given: GateOptions): Promise<RunReport> {
  const options = settle(given);
  const { home, env, workspace, suite, prompt, model, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const agent = agentFor(options.agent);
  const read = [...new Set([...(options.read ?? []), ...filesNamedIn(options.agent.command, options)])];
  const [fence, identity] = await Promise.all([
    openFence({ kind: options.fence, env, hidden: suite === undefined ? [home] : [home, suite], read }).catch(
      ifUnavailable,
    ),
    ensureOperator(home),
    checkProjectWhole(home, workspace),
  ]);
  const operator = loadSigner(identity);
  const id = newRunId();
  const scratch = claimScratch(home, id, 'launch' in fence ? fence : { relocates: true });
  const closing: (() => Promise<unknown>)[] = [() => scratch.release()];
  try {
    const { upstreams, maxRequests, maxTokens, allowHosts = [] } = options;
    const bodies = join(home, 'runs', id, 'bodies');
    const proxy = await startProxy({ source: { upstreams }, bodies, env, model, maxRequests, maxTokens, allowHosts });
    closing.push(() => proxy.close());
    const held = suite === undefined ? undefined : await holdSuite(suite, scratch.work);
    const fenced = options.fence !== 'none';
    const timeout_ms = timeoutMs === Infinity ? null : timeoutMs;
    const run = createRunFolder(home, id, {
      workspace,
      agent: options.agent,
      prompt,
      model,
      suite,
      read,
      fenced,
      timeout_ms,
    });
    const log = await RunLog.create(run, operator, {
      type: 'gate.opened',
      run_id: id,
      channel: options.channel ?? 'run',
      enforcement: options.enforcement ?? 'gated',
      agent: agent.name,
      task_sha256: hash('sha256', JSON.stringify([options.agent.command, prompt ?? null])),
      check: options.check,
      suite_sha256: held?.sha256 ?? null,
      protect: [...(options.protect ?? [])],
      allow_change: [...(options.allowChange ?? [])],
      upstreams: upstreamOrigins(upstreams),
      allowed_hosts: [...allowHosts],
      read_paths: read,
      require_level: options.requireLevel ?? null,
    });
    closing.push(() => log.close());
    try {
      if (fence instanceof VacantError) throw fence;
      const keyPath = join(identity.folder, 'key.json');
      await makeAttempts(
        { options, run, agent, fence, proxy, scratch, keyPath, suiteCopy: held?.copy, timeLeftMs: timeoutMs },
        log,
      );
    } catch (cause) {
      const { fault, message } = faultOf(cause, options);
      writePrivate(run.file('fault.txt'), message);
      await log.add({ type: 'gate.failed', fault });
    }
    await conclude(run, log, operator);
    return readReport(run, log.events);
  } finally {
    await Promise.all(closing.map((close) => close()));
  }
}

/** A fence that cannot be built is a verdict, so it waits until there is a log. */
function ifUnavailable(error: VacantError): VacantError | Fence {
  if (error.code === 'fence_unavailable') return error;
  throw error;
}

async function makeAttempts(rig: Rig, log: RunLog): Promise<void> {
  const { attempts = 1, check, suite, signal, onNote } = rig.options;
  let feedback: string | undefined;
  for (let number = 1; ; number++) {
    const attempt = await makeAttempt(rig, number, feedback);
    await log.add({ type: 'gate.attempted', ...attempt });
    signal?.throwIfAborted();
    if (number >= attempts || !deservesRetry(attempt, log)) return;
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
