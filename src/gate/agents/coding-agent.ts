import type { Environment, ProviderName } from '../../net/proxy/providers.ts';
import type { HookReader } from '../hooks/agent-event.ts';
import type { AgentSetting } from '../run/agent.ts';

export type CodingAgentName = 'codex' | 'claude' | 'opencode' | 'pi' | 'gemini';

/** `task`: unattended, on a prompt. `interactive`: on the user's terminal. `as_typed`: the user's own arguments. */
export type Mode = 'task' | 'interactive' | 'as_typed';

export interface Occasion extends AgentSetting {
  mode: Mode;
  /** The arguments that the user added. */
  words: readonly string[];
  /** Those that have an upstream. */
  providers: readonly ProviderName[];
  /** A shell command that posts its stdin to the proxy as a hook event. */
  hookCommand: string;
}

export interface Wiring {
  arguments: readonly string[];
  env: Record<string, string>;
  /** By path in the run's settings folder. Those without content are not written. */
  files: Record<string, string | undefined>;
}

/** One maker's program: where it keeps its settings, how to point it at the proxy, and how to read its hooks. */
export interface CodingAgent {
  /** Also the name of its program. */
  name: CodingAgentName;
  title: string;
  npmPackage: string;
  /** The providers whose protocol it speaks. */
  speaks: readonly ProviderName[];
  /** The user's persistent settings, which a run only reads. */
  settingsFolder(env: Environment): string;
  /** The account that the user is signed in to, as opposed to an API key. */
  subscription(env: Environment): string | undefined;
  /** A task's prompt goes to stdin. */
  wire(occasion: Occasion): Wiring;
  /** The tool call by which a model has it run a shell command. */
  shellCall(command: string): { name: string; arguments: Record<string, unknown> };
  readHook: HookReader;
}
