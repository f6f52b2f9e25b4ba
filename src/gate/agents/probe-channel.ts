import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Level } from '../../engine/gate-events.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import { findUpstreams } from '../../net/proxy/upstreams.ts';
import { startScriptedModel } from '../../net/scripted-model/scripted-model.ts';
import { makeScratch, remove } from '../fence/scratch.ts';
import type { GateOptions } from '../run/gate-options.ts';
import type { RunReport } from '../run/report.ts';
import { runGate } from '../run/run-gate.ts';
import type { FoundAgent } from './coding-agents.ts';

export interface ChannelProbe {
  requests_seen: number | null;
  level: Level | null;
  /** Why the agent did not deliver the probe's small task, or `null`. */
  fault: string | null;
}

export interface ProbeSetting extends Pick<GateOptions, 'signal' | 'read'> {
  /** VACANT_HOME, which stays hidden and gains no run. */
  home: string;
  env: Environment;
}

const TIME_LIMIT_MS = 90_000;

/** Has a real agent make one file on a scripted model's word, through the whole gate. */
export async function probeChannel({ agent, path }: FoundAgent, setting: ProbeSetting): Promise<ChannelProbe> {
  let lastLine = '';
  const report = await probeRun(setting, agent.shellCall('echo done > probed'), {
    agent: { command: [path], mode: 'task' },
    onOutput(line) {
      lastLine = line.trim() || lastLine;
    },
  });
  const { requests_seen, level, verdict, message } = report;
  const said = lastLine && ` It last printed: ${lastLine.slice(0, 300)}`;
  return { requests_seen, level, fault: verdict === 'delivered' ? null : `${message}${said}` };
}

/** Why a run cannot be fenced on this computer, or `null`. */
export async function fenceFault(setting: ProbeSetting): Promise<string | null> {
  const { verdict, message } = await probeRun(setting, undefined, { agent: { command: ['sh', '-c', ': > probed'] } });
  return verdict === 'delivered' ? null : message;
}

async function probeRun(
  { home: userHome, ...setting }: ProbeSetting,
  call: { name: string; arguments: Record<string, unknown> } | undefined,
  options: Pick<GateOptions, 'agent' | 'onOutput'>,
): Promise<RunReport> {
  const scratch = await makeScratch();
  const model = await startScriptedModel(({ turns }) => (turns === 0 && call ? { calls: [call] } : 'Done.'));
  try {
    const [workspace, home] = [join(scratch, 'project'), join(scratch, 'home')];
    mkdirSync(workspace);
    return await runGate({
      ...{ ...setting, ...options, workspace, home },
      hidden: [userHome],
      // None of the user's keys goes to the scripted model.
      upstreams: findUpstreams({}, model.url),
      prompt: 'Make the file "probed".',
      model: 'scripted',
      check: 'test -f probed',
      timeoutMs: TIME_LIMIT_MS,
      maxRequests: 10,
    });
  } finally {
    await Promise.all([model.close(), remove(scratch)]);
  }
}
