import { createRequire } from 'node:module';
import { VacantError } from '../../log/vacant-error.ts';
import { ReaderGone } from '../output/sink.ts';
import { clearProgress, note, stdout, writeLine } from '../output/streams.ts';
import { red } from '../output/view.ts';
import { commandList } from './command-list.ts';
import { type Group, route } from './route.ts';
import { runCommand } from './run-command.ts';

export async function runCli(groups: readonly Group[], args: readonly string[]): Promise<void> {
  // A user's module or a library may log; stdout is kept for the result.
  console.log = console.info = console.debug = console.error;
  try {
    const signal = await dispatch(groups, args).finally(clearProgress);
    if (signal) dieBy(signal);
    stdout.flush();
  } catch (error) {
    report(error);
  }
}

async function dispatch(groups: readonly Group[], args: readonly string[]): Promise<NodeJS.Signals | undefined> {
  const found = route(groups, args);
  if (found.to === 'command') return runCommand(found.entry, found.args);
  if (found.to === 'version') {
    writeLine(createRequire(import.meta.url)('vacant-network/package.json').version);
  } else {
    for (const line of commandList(groups, found.prefix)) (found.asked ? writeLine : note)(line);
    if (!found.asked) process.exitCode = 2;
  }
  return undefined;
}

// A calling shell stops its script only if the child died by the signal; an exit code does not tell it.
function dieBy(signal: NodeJS.Signals): void {
  stdout.tryFlush();
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

function report(error: unknown): void {
  if (error instanceof ReaderGone) return;
  const known = error instanceof VacantError;
  process.exitCode = known && error.kind === 'usage' ? 2 : 1;
  if (known || (error instanceof Error && 'syscall' in error)) {
    note([red('error:'), ` ${error.message}`]);
  } else {
    note([red('error:'), ' Unexpected failure, in Vacant or in a module that it loaded.']);
    for (const line of String((error as Error | undefined)?.stack ?? error).split('\n')) note(line);
  }
}
