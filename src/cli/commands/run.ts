import { providersOf, upstreamsFor } from '../../gate/agents/agent-upstreams.ts';
import { AGENT_NAMES, codingAgentNamed, codingAgentRunBy, findCodingAgent } from '../../gate/agents/coding-agents.ts';
import type { AgentSpec } from '../../gate/run/agent.ts';
import { runGate } from '../../gate/run/run-gate.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { findUpstreams, type Upstreams } from '../../net/proxy/upstreams.ts';
import { checkName } from '../../store/create-identity.ts';
import { argument, type Context, defineCommand, flag } from '../command.ts';
import { gateFlags, gateOptionsFrom } from '../options/gate-flags.ts';
import { gateOutcome } from '../views/gate-outcome.ts';

export default defineCommand({
  details: [
    'The agent works on a copy, in a fence, behind a recording proxy. Its change is applied only if the check passes.',
    'Exit 0: delivered. 20: refused. 22: not judged, because something other than the work failed.',
  ].join('\n'),
  examples: [
    'vacant run --check "npm test" --agent codex "Fix the failing date parser"',
    'vacant run --check "pytest -q" --upstream http://127.0.0.1:1234/v1 -- ./my-agent --task task.md',
  ],
  passThrough: 'CMD…',
  params: {
    prompt: argument.text('prompt', 'The task, which CMD gets on stdin and in VACANT_PROMPT', { required: false }),
    agent: flag.text('agent', `One of ${AGENT_NAMES}. Words after "--" are then its arguments`, {
      placeholder: 'NAME',
    }),
    ...gateFlags,
    name: flag.text('name', "The agent's name in its reputation. Default: the program's", { placeholder: 'NAME' }),
  },
  async run({ prompt, name, agent: agentName, ...flags }, context) {
    const agent = {
      ...(agentName === undefined ? asTyped(context.rest) : onTask(agentName, prompt, context.rest)),
      name,
    };
    if (name !== undefined) checkName(name);
    const options = gateOptionsFrom(flags, context);
    const known = codingAgentRunBy(agent.command);
    const upstreams = known
      ? upstreamsFor(known, process.env, flags.upstream)
      : upstreamsIfAny(flags.upstream, context);
    if (known) agent.providers = providersOf(upstreams);
    return gateOutcome(await runGate({ ...options, agent, prompt, upstreams }), context);
  },
});

function asTyped(command: readonly string[]): AgentSpec {
  if (command.length > 0) return { command };
  const remedy = 'Name the agent with --agent, or its command after "--", as in: vacant run -- ./my-agent';
  throw new VacantError('no_agent', remedy, 'usage');
}

function onTask(name: string, prompt: string | undefined, words: readonly string[]): AgentSpec {
  const agent = codingAgentNamed(name);
  if (prompt?.trim()) return { command: [findCodingAgent(agent, process.env).path, ...words], mode: 'task' };
  const remedy = `Give it one, as in: vacant run --agent ${agent.name} "Fix the tests". "vacant on" is interactive.`;
  throw new VacantError('no_prompt', `--agent needs a task. ${remedy}`, 'usage');
}

/** A plain script needs no model, so a command may start without one. */
function upstreamsIfAny(given: string | undefined, context: Context): Upstreams {
  try {
    return findUpstreams(process.env, given);
  } catch (error) {
    if ((error as VacantError).code !== 'no_upstream') throw error;
    context.warn((error as VacantError).message);
    return {};
  }
}
