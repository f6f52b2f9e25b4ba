import { anyUpstreams, upstreamsFor } from '../../gate/agents/agent-upstreams.ts';
import { recordChannel } from '../../gate/agents/channel-record.ts';
import {
  AGENT_NAMES,
  codingAgentNamed,
  type FoundAgent,
  findCodingAgent,
  findCodingAgents,
} from '../../gate/agents/coding-agents.ts';
import { type ChannelProbe, fenceFault, type ProbeSetting, probeChannel } from '../../gate/agents/probe-channel.ts';
import { probeUpstreams, type UpstreamProbe } from '../../gate/agents/probe-upstreams.ts';
import { counted } from '../../gate/run/explain-reason.ts';
import { realHome } from '../../gate/run/gate-options.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { homePath } from '../../store/home.ts';
import { argument, defineCommand, green, type Line, red, type View } from '../command.ts';
import { gateFlags } from '../options/gate-flags.ts';

interface AgentFindings extends ChannelProbe {
  name: string;
  version: string | null;
  path: string;
  /** `null` when it was not probed, for want of a fence. */
  channel_verified: boolean | null;
  /** Why it has no model to call, or `null`. */
  upstream_fault: string | null;
}

interface Findings {
  ready: boolean;
  fence: { holds: boolean; fault: string | null };
  upstreams: UpstreamProbe[];
  agents: AgentFindings[];
}

export default defineCommand({
  details: [
    'Each agent does one small task in the fence, for a scripted model. Each upstream is only asked to list its models.',
    'Exit 0: at least one agent is ready to run. 1: none is.',
  ].join('\n'),
  examples: ['vacant doctor', 'vacant doctor codex --upstream http://127.0.0.1:1234/v1'],
  params: {
    name: argument.text('agent', `One of ${AGENT_NAMES}. Default: all that are on PATH`, { required: false }),
    upstream: gateFlags.upstream,
    read: gateFlags.read,
  },
  async run({ name, upstream, read }, context) {
    const { env } = process;
    const found = name === undefined ? findCodingAgents(env) : [findCodingAgent(codingAgentNamed(name), env)];
    const signal = context.stopSignal();
    const setting = { home: realHome(homePath(env)), env, read, signal };
    const given = anyUpstreams(env, upstream);
    const [fault, upstreams] = await Promise.all([fenceFault(setting), probeUpstreams(given, env, signal)]);
    const agents: AgentFindings[] = [];
    for (const [index, entry] of found.entries()) {
      context.progress(`Probing ${entry.agent.title}`, index, found.length);
      agents.push(await examine(entry, setting, fault === null, upstream));
    }
    const ready = agents.some(
      (findings, index) =>
        isSound(findings) &&
        upstreams.some(({ provider, fault }) => fault === null && found[index]!.agent.speaks.includes(provider)),
    );
    const result: Findings = { ready, fence: { holds: fault === null, fault }, upstreams, agents };
    return { result, render: () => findingsView(result), exitCode: ready ? 0 : 1 };
  },
});

const NOT_PROBED: ChannelProbe = { requests_seen: null, level: null, fault: 'Not probed, since there is no fence.' };

async function examine(
  found: FoundAgent,
  setting: ProbeSetting,
  fenced: boolean,
  upstream: string | undefined,
): Promise<AgentFindings> {
  const { agent, version, path } = found;
  const probe = fenced ? await probeChannel(found, setting) : NOT_PROBED;
  setting.signal?.throwIfAborted();
  const channel_verified = fenced ? Boolean(probe.requests_seen) : null;
  if (channel_verified !== null) recordChannel(setting.home, found, channel_verified);
  let upstream_fault: string | null = null;
  try {
    upstreamsFor(agent, setting.env, upstream);
  } catch (error) {
    if (!(error instanceof VacantError)) throw error;
    upstream_fault = error.message;
  }
  return { name: agent.name, version, path, channel_verified, ...probe, upstream_fault };
}

function isSound({ channel_verified, fault, upstream_fault }: AgentFindings): boolean {
  return channel_verified === true && fault === null && upstream_fault === null;
}

function finding(sound: boolean, subject: string, words: string): Line {
  return [sound ? green('ok    ') : red('fault '), `${subject.padEnd(20)} ${words}`];
}

function* findingsView({ fence, upstreams, agents }: Findings): View {
  yield finding(fence.holds, 'fence', fence.fault ?? 'It holds.');
  if (upstreams.length === 0)
    yield finding(false, 'upstream', 'There is none. Set an API key, or pass --upstream URL.');
  for (const { provider, origin, fault } of upstreams) {
    yield finding(fault === null, `upstream ${provider}`, fault ?? `${origin} answers.`);
  }
  if (agents.length === 0) yield finding(false, 'agents', `None is on PATH. Install one of ${AGENT_NAMES}.`);
  for (const agent of agents) {
    const { name, version, channel_verified, requests_seen, level, fault, upstream_fault } = agent;
    const channel = channel_verified && `channel verified: ${counted(requests_seen!, 'call')}, level ${level}.`;
    yield finding(
      isSound(agent),
      `${name} ${version ?? ''}`,
      [channel, fault, upstream_fault].filter(Boolean).join(' '),
    );
  }
}
