import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import { findProgram } from '../fence/tool-paths.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { CodingAgent } from './coding-agent.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';
import { readSettings, textAt } from './user-settings.ts';

export const CODING_AGENTS: readonly CodingAgent[] = [codex, claude, opencode, pi, gemini];

export const AGENT_NAMES = CODING_AGENTS.map(({ name }) => name).join(', ');

export interface FoundAgent {
  agent: CodingAgent;
  path: string;
  /** Read from its installation, since running an agent may contact its maker. */
  version: string | null;
  /** Changes whenever the program is replaced. */
  build: string;
}

const folded = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** By its program's name or its title, however that is spelt. */
export function codingAgentNamed(typed: string): CodingAgent {
  const agent = CODING_AGENTS.find(({ name, title }) => [name, folded(title)].includes(folded(typed)));
  if (agent !== undefined) return agent;
  const other = 'Any other runs as: vacant run -- COMMAND';
  throw new VacantError('unknown_agent', `"${typed}" is not one of ${AGENT_NAMES}. ${other}`, 'usage');
}

export function codingAgentRunBy([program = '']: readonly string[]): CodingAgent | undefined {
  return CODING_AGENTS.find(({ name }) => name === basename(program));
}

export function findCodingAgents(env: Environment): FoundAgent[] {
  return CODING_AGENTS.flatMap((agent) => locate(agent, env) ?? []);
}

export function findCodingAgent(agent: CodingAgent, env: Environment): FoundAgent {
  const found = locate(agent, env);
  if (found !== undefined) return found;
  const remedy = `Install it, as with: npm install -g ${agent.npmPackage}`;
  throw new VacantError('no_agent', `${agent.title} is not on PATH as "${agent.name}". ${remedy}`, 'usage');
}

function locate(agent: CodingAgent, env: Environment): FoundAgent | undefined {
  const path = findProgram(agent.name, env);
  if (path === undefined || !isExecutable(path)) return undefined;
  const real = realpathSync(path);
  const { size, mtimeMs } = statSync(real);
  const version = versionAt(real);
  return { agent, path, version, build: [real, version, size, mtimeMs].join(' ') };
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** npm keeps a manifest. Homebrew and the makers' own installers name a file or a folder after the version. */
function versionAt(program: string): string | null {
  const npmPackage = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+(?=\/)/.exec(program)?.[0];
  if (npmPackage) return textAt(readSettings(join(npmPackage, 'package.json')), 'version') ?? null;
  return /\/(?:versions|releases|(?:Cellar|Caskroom)\/[^/]+)\/v?(\d+\.\d+\.\d+)/.exec(program)?.[1] ?? null;
}
