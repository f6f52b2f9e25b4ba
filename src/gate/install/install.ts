import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createPatch } from 'diff';
import type { Environment } from '../../net/proxy/providers.ts';
import { CLIENT_INHERITED } from '../../net/substrates/client-inherited.ts';
import { ensureIdentity, ensureOperator } from '../../store/create-identity.ts';
import type { CodingAgent } from '../agents/coding-agent.ts';
import { readVersioned, versioned } from '../run/run-folder.ts';
import { hookScript, installFolder } from './hook-script.ts';
import { RECIPES, type Setting } from './recipes.ts';
import { checkWritable, type Edited, readText, targetOf, withEdits, withoutEdits, writeText } from './settings-file.ts';

export interface InstallOptions {
  home: string;
  env: Environment;
  dryRun: boolean;
}

export interface SettingsChange {
  path: string;
  diff: string;
}

interface Installed {
  files: Edited[];
  /** Those that the install made. */
  folders: string[];
}

type Texts = Map<string, string | null>;

const recordPath = (home: string, { name }: CodingAgent): string => join(installFolder(home, name), 'installed.json');

function readInstalled(home: string, agent: CodingAgent): Installed {
  return existsSync(recordPath(home, agent)) ? readVersioned(recordPath(home, agent)) : { files: [], folders: [] };
}

function restored({ files }: Installed): Texts {
  return new Map(files.map((file) => [file.path, withoutEdits(readText(file.path), file)]));
}

function changesTo(texts: Texts): SettingsChange[] {
  return [...texts].flatMap(([path, text]) => {
    const now = readText(path);
    if (now === text) return [];
    checkWritable(path);
    const diff = createPatch(path, now ?? '', text ?? '', undefined, undefined, { context: 0 });
    return { path, diff: diff.slice(diff.indexOf('\n@@') + 1).replace(/vacant-[0-9a-f]{48}/g, '[token]') };
  });
}

function write(changes: readonly SettingsChange[], texts: Texts): void {
  for (const { path } of changes) {
    const text = texts.get(path);
    if (typeof text === 'string') writeText(path, text);
    else rmSync(targetOf(path));
  }
}

function missingFolders(path: string): string[] {
  return existsSync(dirname(path)) ? [] : [dirname(path), ...missingFolders(dirname(path))];
}

/** `vacant` is the command that starts this program. Every file is worked out before any is written. */
export async function install(
  agent: CodingAgent,
  { home, env, dryRun, vacant, proxy }: InstallOptions & Pick<Setting, 'proxy'> & { vacant: readonly string[] },
): Promise<SettingsChange[]> {
  const earlier = readInstalled(home, agent);
  const texts = restored(earlier);
  const script = join(installFolder(home, agent.name), 'hook.sh');
  const name = `${agent.name}-mcp`;
  const args = [...vacant.slice(1), 'serve', '--mcp', '--stdio', '--quiet', '--name', name];
  const server = { command: vacant[0]!, args, env: { VACANT_HOME: home } };
  const recipe = RECIPES[agent.name]({ env, folder: agent.settingsFolder(env), script, server, proxy });
  const files = Object.entries(recipe).map(([path, edits]) =>
    withEdits(path, texts.has(path) ? (texts.get(path) as string | null) : readText(path), edits),
  );
  for (const { path, after } of files) texts.set(path, after);
  const changes = changesTo(texts);
  if (dryRun) return changes;
  const folders = [...new Set([...earlier.folders, ...files.flatMap(({ path }) => missingFolders(path))])];
  await ensureOperator(home);
  await ensureIdentity(home, name, { substrates: [CLIENT_INHERITED] });
  writeText(script, hookScript(home, agent.name, vacant));
  // First, so that an install which is cut short can still be taken out.
  writeText(recordPath(home, agent), versioned({ files, folders }).toString());
  write(changes, texts);
  return changes;
}

export function uninstall(agent: CodingAgent, { home, dryRun }: InstallOptions): SettingsChange[] {
  const installed = readInstalled(home, agent);
  const texts = restored(installed);
  const changes = changesTo(texts);
  if (dryRun) return changes;
  write(changes, texts);
  for (const folder of installed.folders.sort().reverse()) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
  rmSync(installFolder(home, agent.name), { recursive: true, force: true });
  return changes;
}
