import { posix } from 'node:path';
import { patterns } from '../tree/ignore-rules.ts';
import { simpleCommands } from './check-definition.ts';
import type { CheckRun } from './run-check.ts';

const INSTALL = 'Install it, put it on PATH, or name its folder with --read.';
const CORRECT = 'Correct the check or, if the agent is to write it, name it with --allow-change (delegate: --answer).';

export interface Lack {
  /** The program, script or target. */
  name: string;
  /** With the remedy. */
  message: string;
}

/** Why a baseline shows that the check cannot run at all. No work could pass such a check honestly. */
export function whyCheckCannotRun(command: string, run: CheckRun, allowChange: readonly string[]): string | undefined {
  const lack = lackOf(command, run);
  if (lack === undefined) return undefined;
  const allowed = patterns(allowChange);
  return suppliersOf(lack, command, run).some((path) => allowed.ignores(path)) ? undefined : lack.message;
}

/** The files whose change could give the check what it lacks. */
function suppliersOf({ name }: Lack, command: string, { output }: CheckRun): string[] {
  const commands = simpleCommands(command);
  const words = commands.flat();
  const folders = ['.', 'bin', 'node_modules/.bin', '.venv/bin', 'venv/bin'];
  const paths = folders.map((folder) => posix.join(folder, name));
  // No script has run yet when the very first word is missing.
  if (commands[0]?.[0] === name) return paths;
  const scripts = [...`${command}\n${output}`.matchAll(/[\w./-]+(?:\.(?:ba)?sh\b|(?=: (?:line )?\d+: ))/g)];
  return [
    ...paths,
    ...scripts.map(([path]) => posix.normalize(path)).filter((path) => !/^\/|^(?:ba)?sh$/.test(path)),
    ...(words.some((word) => /^(?:npm|pnpm|yarn|bun)$/.test(word)) ? ['package.json'] : []),
    ...(words.includes('make') ? ['GNUmakefile', 'Makefile', 'makefile'] : []),
  ];
}

export function lackOf(command: string, { result, output }: CheckRun): Lack | undefined {
  if (result.exit_code === 0 || result.tests !== null) return undefined;
  const text = output.toString();
  const lack = (name: string, rest: string): Lack => ({ name, message: `The check needs "${name}"${rest}` });
  const program = result.exit_code === 127 && /: ([^\s/:]+): (?:command )?not found$/m.exec(text);
  if (program) return lack(program[1]!, `, which it cannot find. ${INSTALL}`);
  const runner = /^(\S*python[\d.]*): No module named (pytest|nose2|tox|nox|coverage|mypy|ruff)$/m.exec(text);
  if (runner) return lack(runner[2]!, `. Install it with "${runner[1]} -m pip install ${runner[2]}".`);

  // Only the first command's own words count: a later one may run what an earlier one builds.
  const [words = []] = simpleCommands(command);
  const absent = [
    /^\S*sh: (?:line )?\d+: (\S+): (?:not found|No such file or directory|Permission denied)$/m,
    /^\S*sh: 0: (?:cannot|Can't) open ([^\s:]+)/m,
    /^bash: (\S+): No such file or directory$/m,
    /Missing script: "?([^\s"]+)/,
    /^make: \*\*\* No rule to make target [`']([^']+)'\. {2}Stop/m,
  ]
    .map((pattern) => pattern.exec(text)?.[1])
    .find((name) => name !== undefined && words.includes(name));
  return absent ? lack(absent, `, which is missing or cannot be run. ${CORRECT}`) : undefined;
}
