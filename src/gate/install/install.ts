import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createPatch } from 'diff';
import { CLIENT_INHERITED } from '../../net/substrates/client-inherited.ts';
import { ensureIdentity, ensureOperator } from '../../store/create-identity.ts';
import type { CodingAgent } from '../agents/coding-agent.ts';
import { readVersioned, versioned } from '../run/run-folder.ts';
import { hookScript, installFolder, scriptPath } from './hook-script.ts';
import { recipeFor, type Setting, type Site, serverName } from './recipes.ts';
import { checkWritable, type Edited, readText, targetOf, withEdits, withoutEdits, writeText } from './settings-file.ts';
import { withoutStrays } from './strays.ts';

export interface InstallOptions extends Site {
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

export const isInstalled = (home: string, agent: CodingAgent): boolean => existsSync(recordPath(home, agent));

/** The settings as they are without Vacant, and the folders that an earlier install made. */
function restored(agent: CodingAgent, options: InstallOptions): { texts: Texts; folders: string[] } {
  if (!isInstalled(options.home, agent)) return { texts: withoutStrays(agent, options), folders: [] };
  const { files, folders } = readVersioned<Installed>(recordPath(options.home, agent));
  return { texts: new Map(files.map((file) => [file.path, withoutEdits(readText(file.path), file)])), folders };
}

/** A changed line may also hold the user's own secrets, and in a one-line file it holds them all. */
function masked(diff: string): string {
  const named =
    /((?:key|token|secret|password|authorization)["']?\s*[:=]\s*)(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"'{[,]+)/gi;
  return diff.replace(named, '$1"[hidden]"');
}

function changesTo(texts: Texts): SettingsChange[] {
  return [...texts].flatMap(([path, text]) => {
    const now = readText(path);
    if (now === text) return [];
    checkWritable(path);
    const diff = createPatch(path, now ?? '', text ?? '', undefined, undefined, { context: 0 });
    return { path, diff: masked(diff.slice(diff.indexOf('\n@@') + 1)) };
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

/** Every file is worked out before any is written. */
export async function install(
  agent: CodingAgent,
  options: InstallOptions & Pick<Setting, 'proxy'>,
): Promise<SettingsChange[]> {
  const { home, dryRun, vacant, proxy } = options;
  const { texts, ...earlier } = restored(agent, options);
  const recipe = recipeFor(agent, options, proxy);
  const files = Object.entries(recipe).map(([path, edits]) =>
    withEdits(path, texts.has(path) ? (texts.get(path) as string | null) : readText(path), edits),
  );
  for (const { path, after } of files) texts.set(path, after);
  const changes = changesTo(texts);
  if (dryRun) return changes;
  const folders = [...new Set([...earlier.folders, ...files.flatMap(({ path }) => missingFolders(path))])];
  await ensureOperator(home);
  await ensureIdentity(home, serverName(agent), { substrates: [CLIENT_INHERITED] });
  writeText(scriptPath(home, agent.name), hookScript(home, agent.name, vacant));
  // First, so that an install which is cut short can still be taken out.
  writeText(recordPath(home, agent), versioned({ files, folders }).toString());
  write(changes, texts);
  return changes;
}

export function uninstall(agent: CodingAgent, options: InstallOptions): SettingsChange[] {
  const { home, dryRun } = options;
  const { texts, folders } = restored(agent, options);
  const changes = changesTo(texts);
  if (dryRun) return changes;
  write(changes, texts);
  for (const folder of folders.sort().reverse()) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
  rmSync(installFolder(home, agent.name), { recursive: true, force: true });
  return changes;
}
