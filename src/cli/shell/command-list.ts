import { bold, type Line } from '../output/view.ts';
import type { Group } from './route.ts';

/** The help page that lists every command whose name starts with `prefix`. */
export function* commandList(groups: readonly Group[], prefix: string): Iterable<Line> {
  const shown = groups
    .map(({ heading, commands }) => ({ heading, commands: commands.filter(([name]) => name.startsWith(prefix)) }))
    .filter(({ commands }) => commands.length > 0);
  const width = Math.max(...shown.flatMap(({ commands }) => commands.map(([name]) => name.length)));

  yield [bold('Usage:'), ` vacant ${prefix}<command> [flags]`];
  for (const { heading, commands } of shown) {
    yield '';
    yield bold(heading);
    for (const [name, summary] of commands) yield `  ${name.padEnd(width)}  ${summary}`;
  }
  yield '';
  yield `"vacant ${prefix}<command> --help" describes a command, and "vacant --version" prints the version.`;
  yield 'Results are JSON in a pipe or with --json.';
}
