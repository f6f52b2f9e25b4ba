import type { ChildProcess, IOType } from 'node:child_process';
import { constants } from 'node:os';
import { PassThrough, Readable } from 'node:stream';
import { VacantError } from '../../log/vacant-error.ts';
import type { Exit, Launch, Launched } from './fence.ts';

const ABANDON_AFTER_MS = 2000;

/** How a back end ends a process tree. */
export interface Ending {
  kill(): void;
  /** Called once the first process has exited. Resolves when the rest are gone. */
  finish(): Promise<void>;
}

export function standardStreams({ terminal, input }: Launch): IOType[] {
  return terminal ? ['inherit', 'inherit', 'inherit'] : [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'];
}

export function cannotStart([program = '']: readonly string[], fenced: boolean): VacantError {
  const hint = fenced ? ' If it is outside the project and not on PATH, name it with --read.' : '';
  const what = program.includes('/') ? 'is not an executable file' : 'is not on PATH';
  return new VacantError('cannot_start', `${program} ${what}.${hint}`);
}

/** Call it in the turn that spawned `child`, so that none of its events is missed. */
export function supervise(child: ChildProcess, { input, signal }: Launch, { kill, finish }: Ending): Launched {
  let running = true;
  let stopped = false;
  const halt = (): void => {
    if (!running) return;
    stopped = true;
    kill();
  };
  const exited = new Promise<number>((resolve) => {
    child.on('error', () => resolve(127));
    child.on('exit', (code, name) => resolve(code ?? 128 + constants.signals[name!]));
  });
  const ended = exited.then(async (code): Promise<Exit> => {
    running = false;
    signal?.removeEventListener('abort', halt);
    await finish();
    return { code, stopped };
  });
  signal?.addEventListener('abort', halt);
  if (signal?.aborted) halt();
  // A program may end without reading its input.
  child.stdin?.on('error', () => {}).end(input);
  return {
    stdout: held(child.stdout, ended),
    stderr: held(child.stderr, ended),
    ended,
    stop() {
      halt();
      return ended;
    },
  };
}

/** Node discards what nobody reads by the time a child exits, and a quick one exits before `launch` returns. */
function held(pipe: Readable | null, ended: Promise<Exit>): Readable {
  if (!pipe) return Readable.from([]);
  const output = pipe.pipe(new PassThrough());
  // Without a PID namespace, a process that got away could keep the pipe open for ever.
  const abandon = (): void => {
    if (pipe.destroyed) return;
    const timer = setInterval(() => {
      if (pipe.isPaused()) return;
      pipe.unpipe(output).destroy();
      output.end();
    }, ABANDON_AFTER_MS);
    pipe.once('close', () => clearInterval(timer));
    timer.unref();
  };
  ended.then(abandon, abandon);
  return output;
}
