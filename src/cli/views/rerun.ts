import type { Settings } from '../../engine/params.ts';
import { dim, type Line } from '../command.ts';

export interface Rerun {
  scenario: string;
  seed: number;
  settings: Settings;
  sources: readonly { path: string }[];
}

/** The command that plays one run of a sweep again, with its log. */
export function rerunLine({ scenario, seed, settings, sources }: Rerun): Line {
  const loads = sources.flatMap(({ path }) => ['--load', path]);
  const sets = Object.entries(settings).flatMap(([name, value]) => ['--set', `${name}=${value}`]);
  const words = ['vacant', 'demo', scenario, ...loads, '--seed', String(seed), ...sets];
  return dim(`One run with its log: ${words.map(quoted).join(' ')}`);
}

function quoted(word: string): string {
  return /^[\w=./+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
