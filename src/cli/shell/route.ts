import { closest, distance } from 'fastest-levenshtein';
import { VacantError } from '../../log/vacant-error.ts';
import type { CommandDefinition } from '../command.ts';

/** The name is one word, or several for a nested command (`registry serve`). */
export type Entry = readonly [name: string, summary: string, load: () => Promise<{ default: CommandDefinition }>];

export interface Group {
  readonly heading: string;
  readonly commands: readonly Entry[];
}

export type Route =
  | { readonly to: 'command'; readonly entry: Entry; readonly args: readonly string[] }
  | { readonly to: 'list'; readonly prefix: string; readonly asked: boolean }
  | { readonly to: 'version' };

const HELP_FLAGS = ['--help', '-h'];

/** Decides from the names alone, so that no command is loaded but the one that runs. */
export function route(groups: readonly Group[], args: readonly string[]): Route {
  const [first, ...others] = args;
  if (first === '--version' || first === '-v') return { to: 'version' };
  const flag = first === 'help' ? '--help' : first;
  const leads = flag !== undefined && [...HELP_FLAGS, '--json'].includes(flag);
  const entries = groups.flatMap((group) => group.commands);
  return leads ? descend(entries, '', others, [flag]) : descend(entries, '', args, []);
}

function descend(entries: readonly Entry[], prefix: string, args: readonly string[], leading: string[]): Route {
  const [word, ...others] = args;
  const nextWords = entries.flatMap(([name]) =>
    name.startsWith(prefix) ? name.slice(prefix.length).split(' ', 1) : [],
  );
  if (word !== undefined && nextWords.includes(word)) return descend(entries, `${prefix}${word} `, others, leading);

  const entry = entries.find(([name]) => `${name} ` === prefix);
  if (entry) return { to: 'command', entry, args: [...leading, ...args] };

  const asked = [...leading, word].some((flag) => HELP_FLAGS.includes(flag ?? ''));
  if (word === undefined || HELP_FLAGS.includes(word)) return { to: 'list', prefix, asked };
  throw word.startsWith('-')
    ? unknown('flag', word, ['--help', '--version'], prefix)
    : unknown('command', word, nextWords, prefix);
}

function unknown(what: string, word: string, known: readonly string[], prefix: string): VacantError {
  const typed = word.toLowerCase();
  const nearest = known.find((name) => name.startsWith(typed)) ?? closest(typed, known);
  const near =
    nearest !== undefined && (nearest.startsWith(typed) || distance(typed, nearest) <= Math.max(2, typed.length / 2));
  const hint = near ? ` Did you mean "${nearest}"?` : '';
  return new VacantError(`unknown_${what}`, `Unknown ${what} "${word}".${hint} See "vacant ${prefix}--help".`, 'usage');
}
