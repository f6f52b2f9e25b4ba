import { basename } from 'node:path';
import type { Environment, ProviderName } from '../../net/proxy/providers.ts';
import type { RecordingProxy } from '../../net/proxy/proxy.ts';
import type { Mode } from '../agents/coding-agent.ts';
import { codingAgentRunBy } from '../agents/coding-agents.ts';
import { wiredAgent } from '../agents/wired-agent.ts';
import type { Launch } from '../fence/fence.ts';
import { type HookReader, readDocumentedHook } from '../hooks/agent-event.ts';

export interface AgentSetting {
  /** The task, followed on a retry by why the last attempt was refused. */
  prompt: string | undefined;
  model: string | undefined;
  proxy: Pick<RecordingProxy, 'url' | 'token' | 'env'>;
  /** A private folder for this attempt's settings, which the agent may write and finds at this same path. */
  settings: string;
  /** The user's environment. */
  env: Environment;
  /** The user's project, and the path at which the agent finds its copy. */
  project: string;
  workspace: string;
  fenced: boolean;
  /** The user is going back in: the copy and the settings folder are as the agent left them. */
  resumed: boolean;
}

/** All that the gate needs to know about a kind of agent. */
export interface Agent {
  /** Its name in receipts and in `vacant reputation`. */
  name: string;
  /** Writes any settings, and says what to start. The proxy's variables are added to `env`. */
  prepare(setting: AgentSetting): Pick<Launch, 'command' | 'env' | 'input' | 'mounts' | 'terminal'>;
  readHook: HookReader;
}

/** What a run stores, so that a replay can find its agent again. */
export interface AgentSpec {
  command: readonly string[];
  name?: string;
  /** These two are for a coding agent that Vacant knows. */
  mode?: Mode;
  providers?: readonly ProviderName[];
}

const RUNS_SCRIPTS = /^(?:(?:ba|da|z)?sh|node|npx|tsx|deno|bun|python[\d.]*|ruby|perl)$/;

/** `node agents/fixer.js` is `fixer.js`. */
function nameIn([program = '', script = '-']: readonly string[]): string {
  const word = RUNS_SCRIPTS.test(basename(program)) && !script.startsWith('-') ? script : program;
  const name = basename(word)
    .replace(/[^\p{L}\p{N}._-]+/gu, '-')
    .replace(/^[._-]+/, '');
  return [...name].slice(0, 40).join('') || 'command';
}

export function agentFor(spec: AgentSpec): Agent {
  const { command, name } = spec;
  const known = codingAgentRunBy(command);
  if (known !== undefined) return wiredAgent(known, spec);
  return {
    name: name ?? nameIn(command),
    prepare: ({ prompt }) => ({
      command,
      input: prompt,
      env: prompt === undefined ? undefined : { VACANT_PROMPT: prompt },
    }),
    readHook: readDocumentedHook,
  };
}
