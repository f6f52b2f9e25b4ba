import { realpathSync } from 'node:fs';
import type { CodingAgent } from '../../gate/agents/coding-agent.ts';
import { codingAgentNamed } from '../../gate/agents/coding-agents.ts';
import { isInstalled, type SettingsChange } from '../../gate/install/install.ts';
import type { Site } from '../../gate/install/recipes.ts';
import { homePath } from '../../store/home.ts';
import { chooseAgent } from '../choose-agent.ts';
import { argument, bold, type Context, flag, type Outcome } from '../command.ts';

export const settingsParams = {
  name: argument.text('agent', 'codex, claude, opencode, pi or gemini. Default: a menu', { required: false }),
  dryRun: flag.toggle('dry-run', 'Shows the changes, and writes nothing'),
};

export async function agentFrom(name: string | undefined, context: Context): Promise<CodingAgent | undefined> {
  if (name !== undefined) return codingAgentNamed(name);
  const home = homePath(process.env);
  const chosen = await chooseAgent(
    context,
    ({ agent }) => `Vacant is ${isInstalled(home, agent) ? '' : 'not '}installed`,
  );
  return chosen?.agent;
}

export function thisSite(): Site {
  return { home: homePath(process.env), env: process.env, vacant: [process.execPath, realpathSync(process.argv[1]!)] };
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
