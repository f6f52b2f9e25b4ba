import type { Settings } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { flag } from '../command.ts';

export const setFlag = flag.text('set', 'Sets a parameter; `vacant params` lists them', {
  repeated: true,
  placeholder: 'NAME=VALUE',
});

export const loadFlag = flag.text(
  'load',
  'Loads your own scenarios and mechanisms from a TypeScript or JavaScript file',
  {
    repeated: true,
    placeholder: 'FILE',
  },
);

export const varFlag = flag.text('var', 'The folder for simulated runs', { default: 'var', placeholder: 'DIR' });

/** Splits `name=value`. `flagName` is for the error. */
export function splitAssignment(flagName: string, assignment: string): [name: string, value: string] {
  const equals = assignment.indexOf('=');
  if (equals > 0) return [assignment.slice(0, equals), assignment.slice(equals + 1)];
  const message = `--${flagName} takes NAME=VALUE, without spaces, not ${JSON.stringify(assignment)}.`;
  throw new VacantError('bad_setting', message, 'usage');
}

/** The values of a repeated `--set`. The last one for a name wins. */
export function settingsFrom(assignments: readonly string[]): Settings {
  const settings = new Map<string, string>();
  for (const [name, value] of assignments.map((assignment) => splitAssignment('set', assignment))) {
    settings.delete(name);
    settings.set(name, value);
  }
  return Object.fromEntries(settings);
}

/** The items of a repeated flag, each of which may be a list. `\,` is a comma within an item. */
export function commaSeparated(lists: readonly string[]): string[] {
  return lists.flatMap((list) => list.split(/(?<!\\),/)).map((item) => item.trim().replaceAll('\\,', ','));
}
