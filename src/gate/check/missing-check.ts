import { simpleCommands } from './check-definition.ts';
import type { CheckRun } from './run-check.ts';

const INSTALL = 'Install it, put it on PATH, or name its folder with --read.';
const CORRECT = 'Correct --check or, if the agent is to write it, name it with --allow-change.';

/** Why a baseline shows that the check cannot run at all, with the remedy. No work could pass such a check honestly. */
export function whyCheckCannotRun(command: string, { result, output }: CheckRun): string | undefined {
  if (result.exit_code === 0 || result.tests !== null) return undefined;
  const text = output.toString();
  const program = result.exit_code === 127 && /: ([^\s/:]+): (?:command )?not found$/m.exec(text);
  if (program) return `The check needs "${program[1]}", which it cannot find. ${INSTALL}`;
  const runner = /^(\S*python[\d.]*): No module named (pytest|nose2|tox|nox|coverage|mypy|ruff)$/m.exec(text);
  if (runner) return `The check needs "${runner[2]}". Install it with "${runner[1]} -m pip install ${runner[2]}".`;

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
  return absent && `The check needs "${absent}", which is missing or cannot be run. ${CORRECT}`;
}
