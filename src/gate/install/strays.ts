/** Finds Vacant's entries from the settings alone, when this home has no record of an install. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import type { CodingAgent } from '../agents/coding-agent.ts';
import { installFolder } from './hook-script.ts';
import { recipeFor, type Setting, type Site } from './recipes.ts';
import { readText, reverted } from './settings-file.ts';

const TOKEN = /vacant-[0-9a-f]{48}/;
const LOCAL_URL = /http:\/\/(?:127\.0\.0\.1|localhost)(?::\d+)?/g;

/** The home that a hook command, in JSON, or a plugin names. */
function homeIn(text: string, { name }: CodingAgent): string | undefined {
  const source = new RegExp(String.raw`"(?:/bin/sh ')?(/(?:[^"\\\n]|\\.)*)/install/${name}/hook\.sh`).exec(text)?.[1];
  return source && (JSON.parse(`"${source}"`) as string).replaceAll(`'\\''`, `'`);
}

/** The user's own local servers are no proxy of Vacant's, so the address must be the one nearest to the token. */
function proxyIn(text: string): Setting['proxy'] {
  const token = TOKEN.exec(text);
  if (token === null) return undefined;
  const distance = ({ index }: RegExpExecArray): number => Math.abs(index - token.index);
  const [url] = [...text.matchAll(LOCAL_URL)].sort((a, b) => distance(a) - distance(b));
  return url && { url: url[0], token: token[0] };
}

export function withoutStrays(agent: CodingAgent, site: Site): Map<string, string | null> {
  const mayHold = Object.keys(recipeFor(agent, site, { url: '', token: '' }));
  const text = mayHold.map((path) => readText(path) ?? '').join('\n');
  const home = homeIn(text, agent);
  if (home === undefined) return new Map();
  if (existsSync(join(installFolder(home, agent.name), 'installed.json'))) {
    const remedy = `Set VACANT_HOME to that folder to uninstall it, or to install it again`;
    throw new VacantError('other_home', `Vacant is installed in ${agent.title} from ${home}. ${remedy}.`, 'usage');
  }
  return new Map(
    Object.entries(recipeFor(agent, { ...site, home }, proxyIn(text))).flatMap(([path, edits]) => {
      const now = readText(path);
      if (now === null) return [];
      const left = reverted(
        path,
        now,
        edits.map((edit) => ({ ...edit, depth: 0 })),
      );
      return [[path, left === '' && left !== now ? null : left] as const];
    }),
  );
}
