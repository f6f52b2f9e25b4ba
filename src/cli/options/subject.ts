import { VacantError } from '../../log/vacant-error.ts';
import { argument, flag, type Values } from '../command.ts';

/** The vacant that a command is about. `--name` works too, as it does for `serve` and `call`. */
export const subjectParams = {
  subject: argument.text('name', 'A local name or vacant id', { required: false }),
  name: flag.text('name', 'The same, as a flag', { placeholder: 'NAME' }),
};

export function optionalSubject({ subject, name }: Values<typeof subjectParams>): string | undefined {
  if (subject === undefined || name === undefined || subject === name) return subject ?? name;
  throw new VacantError('two_names', `Name one vacant, not both "${subject}" and "${name}".`, 'usage');
}

export function subjectOf(values: Values<typeof subjectParams>): string {
  const subject = optionalSubject(values);
  if (subject !== undefined) return subject;
  throw new VacantError('no_name', 'Name a vacant. `vacant status` lists them.', 'usage');
}
