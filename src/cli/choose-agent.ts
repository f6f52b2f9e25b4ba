import { channelState } from '../gate/agents/channel-record.ts';
import { AGENT_NAMES, type FoundAgent, findCodingAgents } from '../gate/agents/coding-agents.ts';
import { VacantError } from '../log/vacant-error.ts';
import { homePath } from '../store/home.ts';
import { ask, hasTerminal } from './ask.ts';
import { bold, type Context, dim } from './command.ts';

/** A menu of the agents on this computer. `undefined` when the user leaves it. */
export async function chooseAgent(
  context: Context,
  describe = (found: FoundAgent): string => channelState(homePath(process.env), found),
): Promise<FoundAgent | undefined> {
  const found = findCodingAgents(process.env);
  if (found.length === 0) {
    throw new VacantError('no_agent', `No coding agent is on PATH. Install one of ${AGENT_NAMES}.`, 'usage');
  }
  if (!hasTerminal()) {
    const names = found.map(({ agent }) => agent.name).join(', ');
    throw new VacantError('no_terminal', `The menu needs a terminal. Name the agent instead: ${names}.`, 'usage');
  }
  for (const [index, entry] of found.entries()) {
    const label = `${entry.agent.title} ${entry.version ?? ''}`.padEnd(21);
    context.note([bold(`${index + 1}`), `  ${label}`, dim(describe(entry))]);
  }
  const pick = (typed: string): FoundAgent | undefined =>
    found.find(({ agent }, index) => [`${index + 1}`, agent.name, agent.title.toLowerCase()].includes(typed));
  return ask('Which agent? Type its number or name:', pick, context);
}
