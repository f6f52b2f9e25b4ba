import type { CodingAgent } from '../../gate/agents/coding-agent.ts';
import { codingAgentNamed } from '../../gate/agents/coding-agents.ts';
import type { SettingsChange } from '../../gate/install/install.ts';
import { chooseAgent } from '../choose-agent.ts';
import { argument, bold, type Context, flag, type Outcome } from '../command.ts';

export const settingsParams = {
  name: argument.text('agent', 'codex, claude, opencode, pi or gemini. Default: a menu', { required: false }),
  dryRun: flag.toggle('dry-run', 'Shows the changes, and writes nothing'),
};

export async function agentFrom(name: string | undefined, context: Context): Promise<CodingAgent | undefined> {
  return name === undefined ? (await chooseAgent(context))?.agent : codingAgentNamed(name);
}

export function settingsOutcome({ name }: CodingAgent, dry_run: boolean, changes: SettingsChange[]): Outcome {
  const lines = changes.flatMap(({ path, diff }) =>
    dry_run ? [bold(path), ...diff.split(/\r?\n/)] : `Changed ${path}`,
  );
  return {
    result: { agent: name, dry_run, changes },
    render: () => (lines.length > 0 ? lines : ['Nothing to change.']),
  };
}
