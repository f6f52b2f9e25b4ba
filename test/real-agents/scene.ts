import { mkdirSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { codingAgentNamed } from '../../src/gate/agents/coding-agents.ts';
import { FILES, makeProject } from '../gate/project.ts';

export const AGENTS = ['codex', 'claude', 'opencode', 'pi', 'gemini'];

/** A failing project and an empty home, with the pinned agents on PATH and VACANT_HOME apart from both. */
export function makeScene(files: Record<string, string> = FILES) {
  const installed = process.env.VACANT_TEST_AGENTS;
  if (!installed || Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
    throw new Error('Real agents run only offline, through "npm run test:agents".');
  }
  const project = makeProject(files);
  const bin = join(project.base, 'bin');
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, 'node'));
  const env = { PATH: `${installed}:${bin}:/usr/bin:/bin`, VACANT_HOME: join(project.base, 'vacant'), LANG: 'C.UTF-8' };
  return {
    ...project,
    env,
    vacant: (args: string[], more = {}) => project.vacant(args, { ...env, ...more }),
    /** A model that has the agent run one shell command. */
    serveShell: (name: string, command: string) =>
      project.serve(({ turns }) => (turns > 0 ? 'Done.' : { calls: [codingAgentNamed(name).shellCall(command)] })),
  };
}
