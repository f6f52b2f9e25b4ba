import { hash } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Budget } from '../../engine/gate-events.ts';
import type { VacantError } from '../../log/vacant-error.ts';
import type { RecordingProxy } from '../../net/proxy/proxy.ts';
import type { ProxyRecord } from '../../net/proxy/records.ts';
import type { Fence, Launch, Mount } from '../fence/fence.ts';
import { pathText } from '../tree/byte-path.ts';
import { viewOf, type WorkingCopy } from '../workspace/working-copy.ts';
import type { Agent } from './agent.ts';
import { capture, withTimeLimit } from './capture.ts';

export interface AgentLaunch {
  agent: Agent;
  prompt: string | undefined;
  model: string | undefined;
  /** Why the last attempt was refused. */
  feedback?: string;
  /** A folder, not yet made, for the agent's settings. */
  settings: string;
  /** The agent has run in this copy and with this settings folder before. */
  resumed?: boolean;
  timeoutMs: number;
  signal?: AbortSignal;
  onOutput(line: string): void;
}

export interface AgentOutcome {
  exitCode: number;
  output: Buffer;
  records: ProxyRecord[];
  budget: Budget | null;
  /** What it wrote into the folders that are borrowed from the project. */
  discarded: string[];
}

/** Runs an agent on a copy. When this resolves, every process that the agent started is gone. */
export async function launchAgent(
  fence: Fence,
  proxy: RecordingProxy,
  copy: WorkingCopy,
  { agent, prompt, model, feedback, settings, resumed = false, timeoutMs, signal, onOutput }: AgentLaunch,
): Promise<AgentOutcome> {
  if (!resumed) mkdirSync(settings, { mode: 0o700 });
  const told = prompt !== undefined && feedback !== undefined ? `${prompt}\n\n${feedback}` : prompt;
  const own = agent.prepare({
    ...{ prompt: told, model, proxy, settings, resumed },
    env: copy.env,
    project: copy.workspace,
    workspace: fence.relocates ? copy.workspace : copy.root,
    fenced: fence.kind !== 'none',
  });
  const env: Record<string, string> = { ...proxy.env, ...own.env };
  if (feedback !== undefined) {
    env.VACANT_FEEDBACK = join(settings, 'feedback.txt');
    writeFileSync(env.VACANT_FEEDBACK, feedback);
  }
  const { workspace, mounts } = viewOf(copy, 'write');
  const extra: Mount[] = [{ source: settings, at: settings, access: 'write' }, ...(own.mounts ?? [])];
  const kept = mounts.map((mount) =>
    keepWrites(mount, join(copy.scratch, `overlay-${hash('sha256', mount.at).slice(0, 16)}`)),
  );

  const { result, timedOut } = await withTimeLimit(timeoutMs, [signal, proxy.overBudget], async (limit) => {
    const launch = (borrowed: Mount[]): Launch => ({
      ...own,
      env,
      workspace,
      mounts: [...borrowed, ...extra],
      outlet: proxy,
      signal: limit,
    });
    const launched = await fence.launch(launch(kept)).catch((error: VacantError) => {
      // Some disks cannot hold an overlay's writes. They then go unlisted.
      if (error.code !== 'fence_unavailable' || !kept.some(({ keep }) => keep)) throw error;
      return fence.launch(launch(mounts));
    });
    return capture(launched, onOutput);
  });
  const records = await proxy.drain();
  const spent = proxy.overBudget.aborted ? (proxy.overBudget.reason as Budget) : null;
  // The agent chooses the permissions of an overlay's top folder.
  for (const { keep } of kept) if (keep) chmodSync(keep.upper, 0o700);
  const discarded = kept.flatMap(({ at, keep }) =>
    keep
      ? readdirSync(keep.upper, 'latin1').map((name) => `${at.slice(copy.workspace.length + 1)}/${pathText(name)}`)
      : [],
  );
  return {
    exitCode: result.code,
    output: result.output,
    records,
    discarded,
    budget: spent ?? (timedOut && result.stopped ? 'timeout' : null),
  };
}

function keepWrites(mount: Mount, folder: string): Mount {
  if (mount.access !== 'throwaway') return mount;
  const keep = { upper: join(folder, 'upper'), work: join(folder, 'work') };
  for (const path of Object.values(keep)) mkdirSync(path, { recursive: true });
  return { ...mount, keep };
}
