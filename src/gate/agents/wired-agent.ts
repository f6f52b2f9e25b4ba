import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellWords } from '../fence/shell.ts';
import type { Agent, AgentSpec } from '../run/agent.ts';
import type { CodingAgent } from './coding-agent.ts';
import { hookScript } from './post-source.ts';

/** A coding agent as the gate runs it. */
export function wiredAgent(agent: CodingAgent, spec: AgentSpec): Agent {
  const { command, mode = 'as_typed', providers = agent.speaks } = spec;
  return {
    name: spec.name ?? agent.name,
    readHook: agent.readHook,
    prepare(setting) {
      const { settings, proxy, prompt, resumed } = setting;
      const hookCommand = shellWords([process.execPath, join(settings, 'hook.mjs')]);
      const wiring = agent.wire({ ...setting, mode, providers, hookCommand, words: command.slice(1) });
      // Once the agent has had the folder, a name in it may be a link to anywhere.
      if (!resumed) writeFiles(settings, { ...wiring.files, 'hook.mjs': hookScript(proxy.env.VACANT_HOOK_URL!) });
      return {
        command: [command[0]!, ...wiring.arguments],
        env: wiring.env,
        ...(mode === 'interactive' ? { terminal: true } : { input: prompt }),
      };
    },
  };
}

function writeFiles(folder: string, files: Record<string, string | undefined>): void {
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
