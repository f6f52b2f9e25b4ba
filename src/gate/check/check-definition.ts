import { posix } from 'node:path';
import { parseManifest } from './detect-check.ts';

/** What a check command is made of. Changing any of it would change what passing means. */
export interface CheckDefinition {
  /** The scripts that it runs, and the settings that it names. */
  files: Set<string>;
  /** The names of the package.json scripts that it may reach. */
  scripts: Set<string>;
  /** The base name of each word in it, such as `make`. */
  words: Set<string>;
}

const INTERPRETER = /^(?:(?:ba|da|z)?sh|source|\.|node|tsx|deno|bun|python[\d.]*|ruby|perl|php|lua|Rscript)$/;
const WRAPPER = /^(?:env|exec|time|timeout|nice|npx|uv|poetry|bundle|run|if|then|else|do|!|\w+=.*|\d+[smh]?)$/;
const SETTINGS_FLAG = /^(?:-c|-r|--(?:config|config-file|rcfile|require|import|loader|setup|test-reporter))$/;
/** These use the same flags for the very files that the agent is to change. */
const NO_SETTINGS = /^(?:test|\[|grep|diff|wc|cp|rm|jq|cc|gcc|g\+\+|clang)$/;
const SHELL_SCRIPT = /^#!.*\b(?:ba|da|z)?sh\b/;

/** Near enough to a shell's reading to find the file names in a command. */
export function simpleCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of script.matchAll(/#.*|(?:"[^"]*"|'[^']*'|[^\s;&|()<>"'])+|[;&|()\n]/g)) {
    if (/^[;&|()\n]$/.test(token)) commands.push([]);
    else if (!token.startsWith('#')) commands.at(-1)!.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  return commands.filter((words) => words.length > 0);
}

/** `read` gives the text of a file in the project as it was, by its path from the root. */
export function defineCheck(
  check: string,
  workspace: string,
  read: (path: string) => string | undefined,
): CheckDefinition {
  const definition: CheckDefinition = { files: new Set(), scripts: new Set(['test']), words: new Set() };
  const followed = new Set<string>();

  function addFile(word: string | undefined, folder: string, isShell: boolean): void {
    if (word === undefined) return;
    const path = posix.relative(workspace, posix.resolve(workspace, folder, word));
    const text = path.startsWith('../') || definition.files.has(path) ? undefined : read(path);
    if (text === undefined) return;
    definition.files.add(path);
    if (isShell || SHELL_SCRIPT.test(text)) follow(text, folder);
  }

  function addScript(name: string, folder: string): void {
    const script = parseManifest(read(posix.join(folder, 'package.json'))).scripts?.[name];
    if (typeof script !== 'string' || followed.has(`${folder}/${name}`)) return;
    followed.add(`${folder}/${name}`);
    definition.scripts.add(name);
    follow(script, folder);
    for (const stage of ['pre', 'post']) addScript(`${stage}${name}`, folder);
  }

  function follow(script: string, start: string): void {
    let folder = start;
    for (const words of simpleCommands(script)) {
      const [program = '', ...rest] = words.slice(
        Math.max(
          0,
          words.findIndex((word) => !WRAPPER.test(word)),
        ),
      );
      const name = posix.basename(program);
      for (const word of words) definition.words.add(posix.basename(word));
      if (name === 'cd') folder = posix.join(folder, rest[0] ?? '.');
      if (/^(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all|turbo)$/.test(name)) {
        for (const word of rest) definition.scripts.add(word === 't' ? 'test' : word);
        for (const word of rest) addScript(word === 't' ? 'test' : word, folder);
      }
      if (program.includes('/')) addFile(program, folder, false);
      const isShell = /^(?:.*sh|source|\.)$/.test(name);
      if (INTERPRETER.test(name)) {
        if (isShell && rest[0] === '-c') follow(rest[1] ?? '', folder);
        // What follows these is a module or a program's text, or is only parsed.
        const runsNoFile = /^(?:-[mcn]|--check)$/.test(rest[0] ?? '');
        const file = rest.find((word, at) => !/^-|^run$/.test(word) && !SETTINGS_FLAG.test(rest[at - 1] ?? ''));
        if (!runsNoFile) addFile(file, folder, isShell);
      }
      if (NO_SETTINGS.test(name) || (INTERPRETER.test(name) && rest[0] === '-c')) continue;
      const split = rest.flatMap((word) => (word.startsWith('--') ? word.split('=') : word));
      for (const [at, word] of split.entries()) {
        if (SETTINGS_FLAG.test(word) || (word === '-f' && name === 'make')) addFile(split[at + 1], folder, false);
      }
    }
  }

  follow(check, '.');
  return definition;
}
