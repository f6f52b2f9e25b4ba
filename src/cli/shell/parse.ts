import * as CliConfig from 'effect/cli/CliConfig';
import type * as CliError from 'effect/cli/CliError';
import * as CliOutput from 'effect/cli/CliOutput';
import * as Command from 'effect/cli/Command';
import * as GlobalFlag from 'effect/cli/GlobalFlag';
import type { HelpDoc } from 'effect/cli/HelpDoc';
import * as Effect from 'effect/Effect';
import { VacantError } from '../../log/vacant-error.ts';
import type { CommandDefinition, Params, Values } from '../command.ts';
import { stdout } from '../output/streams.ts';
import { flag } from './params.ts';
import type { Entry } from './route.ts';

export interface Invocation {
  readonly values: Values<Params>;
  readonly json: boolean;
  readonly rest: readonly string[];
}

/** Reads a command's arguments. Where they ask for help, prints it and returns nothing. */
export async function parse(
  [name, summary]: Entry,
  { params, details, examples = [], passThrough, passThroughAfter = '--' }: CommandDefinition,
  args: readonly string[],
): Promise<Invocation | undefined> {
  const end = passThrough && args.includes(passThroughAfter) ? args.indexOf(passThroughAfter) : args.length;
  let invocation: Invocation | undefined;

  const command = Command.make(
    `vacant ${name}`,
    { values: params, json: flag.toggle('json', 'Print JSON on a terminal too') },
    (parsed) =>
      Effect.sync(() => {
        invocation = { ...parsed, rest: args.slice(end + 1) };
      }),
  ).pipe(
    Command.withDescription(details ? `${summary}\n\n  ${details.replaceAll('\n', '\n  ')}` : summary),
    Command.withExamples(examples.map((example) => ({ command: example }))),
  );

  const parsing = Command.runWith(command, { version: '' })(args.slice(0, end)).pipe(
    Effect.provideService(CliConfig.CliConfig, { builtIns: [GlobalFlag.Help] }),
    Effect.provideService(CliOutput.Presenter, {
      present: (event) =>
        Effect.sync(() => {
          if (event._tag === 'InvalidInvocation') throw usageError(name, event.errors[0]!);
          if (event._tag === 'Help') printHelp(event.helpDoc, passThrough && `${passThroughAfter} ${passThrough}`);
        }),
    }),
  );
  // Effect asks for file, terminal and process services, which no parameter of ours uses; loading them slows every start.
  await Effect.runPromise(parsing as Effect.Effect<void, unknown>);
  return invocation;
}

function printHelp({ globalFlags = [], ...doc }: HelpDoc, passThrough: string | undefined): void {
  const usage = passThrough ? `${doc.usage} ${passThrough}` : doc.usage;
  // A toggle is shown bare, without its optional value or its default.
  const flags = [...doc.flags, ...globalFlags].map(({ defaultValue, ...flag }) =>
    defaultValue === false ? { ...flag, type: 'boolean' } : { ...flag, defaultValue },
  );
  const formatter = CliOutput.defaultFormatter({ colors: stdout.hasColour });
  stdout.writeRaw(`${formatter.formatHelpDoc({ ...doc, usage, flags })}\n`);
}

function usageError(name: string, error: CliError.NonShowHelpErrors): VacantError {
  return new VacantError('bad_usage', `${describe(error)} See "vacant ${name} --help".`, 'usage');
}

function describe(error: CliError.NonShowHelpErrors): string {
  if (error._tag !== 'UnrecognizedOption') return `${error.message.replace('a string representing a finite', 'a')}.`;
  const [nearest] = error.suggestions;
  return `Unknown flag "${error.option}".${nearest ? ` Did you mean "${nearest}"?` : ''}`;
}
