import * as Effect from 'effect/Effect';
import * as Exit from 'effect/Exit';
import * as Scope from 'effect/Scope';
import type { CommandDefinition, Context } from '../command.ts';
import { print } from '../output/print.ts';
import { note, progress, stdout, warn, writeLine } from '../output/streams.ts';
import { type Invocation, parse } from './parse.ts';
import type { Entry } from './route.ts';
import { StopWatcher } from './stop-watcher.ts';

/** Runs one command to its end, clean-up included. Returns the signal that cut it short, if one did. */
export async function runCommand(entry: Entry, args: readonly string[]): Promise<NodeJS.Signals | undefined> {
  const [, , load] = entry;
  const { default: definition } = await load();
  const invocation = await parse(entry, definition, args);
  if (!invocation) return undefined;

  const scope = Scope.makeUnsafe();
  const watcher = new StopWatcher();
  try {
    return (await runHandler(definition, invocation, scope, watcher)) ? undefined : watcher.received;
  } catch (error) {
    if (watcher.received && error instanceof Error && error.name === 'AbortError') return watcher.received;
    throw error;
  } finally {
    await Effect.runPromise(Scope.close(scope, Exit.void)).finally(() => watcher.release());
  }
}

/** Resolves to false if a signal came first and the handler had not asked to see it. */
function runHandler(
  definition: CommandDefinition,
  { values, json, rest }: Invocation,
  scope: Scope.Scope,
  watcher: StopWatcher,
): Promise<boolean> {
  let endsItself = false;
  const context: Context = {
    json: json || !stdout.isTerminal,
    rest,
    print: (output) => print(output, context.json),
    writeLine,
    writeRaw: (data) => stdout.writeRaw(data),
    note,
    warn,
    progress,
    defer(cleanUp) {
      watcher.listen();
      Effect.runFork(
        Scope.addFinalizer(
          scope,
          Effect.promise(async () => cleanUp()),
        ),
      );
    },
    stopSignal() {
      endsItself = true;
      return watcher.listen();
    },
    untilStopped() {
      context.stopSignal();
      return watcher.stopped;
    },
  };

  const finished = (async (): Promise<boolean> => {
    const outcome = await definition.run(values, context);
    if (outcome) {
      // Set first: a failed check stays failed when the reader leaves early.
      process.exitCode = outcome.exitCode;
      await context.print(outcome);
    }
    return true;
  })();
  return Promise.race([finished, watcher.stopped.then(() => endsItself && finished)]);
}
