import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { vacantBin } from './paths.ts';
import { requireTool } from './requirements.ts';
import { temporaryFolder } from './temporary-folder.ts';

export interface RunOptions {
  /** A new temporary folder by default. */
  cwd?: string;
  /** Added to this process's environment. VACANT_HOME is `.vacant` in `cwd` unless given. */
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
}

export interface Finished {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
  cwd: string;
  /** stdout, parsed. */
  json(): ReturnType<typeof JSON.parse>;
}

export interface Started {
  child: ChildProcessWithoutNullStreams;
  /** Resolves once stdout or stderr matches; rejects if the process ends first. */
  waitFor(pattern: RegExp): Promise<RegExpMatchArray>;
  finished: Promise<Finished>;
}

const running = new Set<ChildProcessWithoutNullStreams>();

afterAll(() => {
  for (const child of running) child.kill('SIGKILL');
});

/** Starts a program with its stdin left open. It is killed when the test file ends. */
export function start([program, ...args]: string[], { cwd = temporaryFolder(), env }: RunOptions = {}): Started {
  const child = spawn(program, args, { cwd, env: { ...process.env, VACANT_HOME: join(cwd, '.vacant'), ...env } });
  const output = { stdout: '', stderr: '' };
  running.add(child);
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  // A program may end without reading its input.
  child.stdin.on('error', () => {});

  const finished = new Promise<Finished>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      running.delete(child);
      resolve({ code, signal, cwd, ...output, json: () => parseOutput(output) });
    });
  });

  const waitFor = (pattern: RegExp) =>
    new Promise<RegExpMatchArray>((resolve, reject) => {
      const look = () => {
        const match = output.stdout.match(pattern) ?? output.stderr.match(pattern);
        if (match) resolve(match);
      };
      child.stdout.on('data', look);
      child.stderr.on('data', look);
      look();
      finished.then(() => reject(new Error(`Ended before ${pattern}:\n${output.stdout}${output.stderr}`)), reject);
    });

  return { child, waitFor, finished };
}

function parseOutput({ stdout, stderr }: { stdout: string; stderr: string }) {
  try {
    return JSON.parse(stdout);
  } catch (cause) {
    throw new Error(`stdout is not JSON: ${stdout.slice(0, 200)}\nstderr: ${stderr}`, { cause });
  }
}

/** Runs a program to its end. */
export function run(command: string[], options: RunOptions = {}): Promise<Finished> {
  const { child, finished } = start(command, options);
  child.stdin.end(options.input);
  return finished;
}

/** The built command as an argument list, for `start`, `onTerminal` and `shellWords`. */
export function vacantCommand(args: string[], node = process.execPath): string[] {
  return [node, vacantBin, ...args];
}

export function runVacant(args: string[], options: RunOptions & { node?: string } = {}): Promise<Finished> {
  return run(vacantCommand(args, options.node), options);
}

/** An argument list quoted for a shell script. */
export function shellWords(command: string[]): string {
  return command.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}

/** Wraps a command so that it runs on a pseudo-terminal. All that the terminal shows arrives as stdout, with CRLF. */
export function onTerminal(command: string[], columns = 120): string[] {
  const script = `stty cols ${columns} rows 40; exec env -u CI TERM=xterm-256color ${shellWords(command)}`;
  const flavour =
    process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', script] : ['-qec', script, '/dev/null'];
  return [requireTool('script'), ...flavour];
}
