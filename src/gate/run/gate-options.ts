import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Channel, Enforcement, Level } from '../../engine/gate-events.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import type { Upstreams } from '../../net/proxy/upstreams.ts';
import { fileError } from '../../store/file-error.ts';
import { makeFolder } from '../../store/make-folder.ts';
import type { FenceKind } from '../fence/fence.ts';
import { isWithin } from '../tree/byte-path.ts';
import type { AgentSpec } from './agent.ts';
import type { RunDetails } from './details.ts';

export interface Undelivered {
  details: RunDetails;
  /** In words; `null` when there was no check. */
  refusal: string | null;
}

/** `back` starts the agent again on the work so far. `apply` counts only for work that was not checked. */
export type NextStep = 'back' | 'keep' | 'apply';

export interface GateOptions {
  /** VACANT_HOME. */
  home: string;
  env: Environment;
  workspace: string;
  agent: AgentSpec;
  prompt?: string;
  upstreams: Upstreams;
  model?: string;
  /** Without one, the work is recorded and not judged. */
  check: string | null;
  suite?: string;
  protect?: readonly string[];
  allowChange?: readonly string[];
  /** For an agent that exits 0 only once it has written its answer, which may equal the file that was there. */
  sameAnswerCounts?: boolean;
  attempts?: number;
  /** The agent's time, over all attempts. */
  timeoutMs?: number;
  checkTimeoutMs?: number;
  maxRequests?: number;
  maxTokens?: number;
  allowHosts?: readonly string[];
  read?: readonly string[];
  /** More folders that the agent must not see. */
  hidden?: readonly string[];
  fence?: FenceKind;
  requireLevel?: Level;
  channel?: Channel;
  enforcement?: Enforcement;
  /** Stops the agent. Its work so far is kept as a patch. */
  signal?: AbortSignal;
  /** Asks the user what becomes of work that was refused or not checked, in place of a retry. */
  attend?(work: Undelivered): Promise<NextStep>;
  onNote?(message: string): void;
  /** Hears each line that the agent prints. */
  onOutput?(line: string): void;
}

export const DEFAULT_TIMEOUT_MS = 60 * 60_000;
export const DEFAULT_CHECK_TIMEOUT_MS = 15 * 60_000;

export function realFolder(path: string, flag: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new VacantError('no_such_folder', `${flag} ${path}: there is no such folder.`, 'usage');
}

export function realHome(home: string): string {
  try {
    makeFolder(home, 0o700);
    return realpathSync(home);
  } catch (error) {
    throw fileError(error, 'make', home);
  }
}

/** A pattern as a shell completes it, `./src` or an absolute path, means the same as one from the project's root. */
function fromRoot(pattern: string, workspace: string): string {
  return isWithin(pattern, workspace) ? pattern.slice(workspace.length) : pattern.replace(/^\.\//, '/');
}

/** The same options with every path absolute and free of links. Refuses places that would undo the fence. */
export function settle(options: GateOptions): GateOptions {
  const workspace = realFolder(options.workspace, '--workspace');
  const suite = options.suite === undefined ? undefined : realFolder(options.suite, '--suite');
  const home = realHome(options.home);
  const userHome = options.env.HOME && existsSync(options.env.HOME) ? realpathSync(options.env.HOME) : home;
  const refuse = (message: string): never => {
    throw new VacantError('bad_workspace', message, 'usage');
  };
  if (workspace === '/' || (isWithin(userHome, workspace) && userHome !== home)) {
    refuse(`${workspace} holds your home folder, which the agent must not see. Name the project with --workspace.`);
  }
  if (isWithin(workspace, home))
    refuse(`${workspace} lies in VACANT_HOME, which is hidden from agents. Move one of them.`);
  if (suite !== undefined && isWithin(workspace, suite))
    refuse(`--suite ${suite} holds the whole project. Name the folder of the held-out tests.`);
  const [protect, allowChange] = [options.protect, options.allowChange].map((given) =>
    given?.map((pattern) => fromRoot(pattern, workspace)),
  );
  const read = options.read?.map(realParent);
  return { ...options, workspace, suite, home, protect, allowChange, read };
}

/** The last name may stay a link, as a `.env` often is. */
export function realParent(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute) ? join(realpathSync(dirname(absolute)), basename(absolute)) : absolute;
}
