import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { dirname, isAbsolute, join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { VacantError } from '../../log/vacant-error.ts';
import { BUBBLEWRAP_MISSING, bubblewrapRemedy } from './bubblewrap-remedy.ts';
import { bubblewrapRoot } from './bubblewrap-root.ts';
import { coverInherited } from './cover-inherited.ts';
import type { Fence, FenceOptions, Launch, Launched, Mount } from './fence.ts';
import { passedVariables } from './passed-variables.ts';
import { homeOf } from './paths.ts';
import { copy, makeScratch, remove } from './scratch.ts';
import { CAN_RUN, shellWords } from './shell.ts';
import { cannotStart, standardStreams, supervise } from './supervise.ts';
import { findProgram, toolPaths } from './tool-paths.ts';

const ISOLATION = ['--unshare-all', '--cap-drop', 'ALL', '--new-session', '--die-with-parent'];

const [STATUS_FD, INFO_FD, CHANNEL_FD] = [3, 4, 5];

/**
 * Opens the outlet's port inside the fence and passes the listening socket out over a Unix socket. The proxy then
 * accepts from it directly: no relay stays inside to add delay or to be killed, and there is no socket file.
 * A port that is taken means a fence without a network of its own, which is for the probe to report.
 */
const HAND_OUT_PORT = `
const server = require('net').createServer();
server.on('error', (error) => { if (error.code !== 'EADDRINUSE') throw error; process.exit(); });
server.listen(+process.argv[1], '127.0.0.1', () => process.send('port', server, () => server.close()));
process.on('message', () => process.exit());`;

export async function openBubblewrap(options: FenceOptions): Promise<Fence> {
  const program = findProgram('bwrap', options.env);
  if (!program) throw new VacantError('fence_unavailable', BUBBLEWRAP_MISSING);
  const overlays = await tryOverlays(program, options);
  const tools = toolPaths(options.env, [process.execPath]);
  return {
    kind: 'bubblewrap',
    relocates: true,
    overlays,
    async launch(launch) {
      const [first = ''] = launch.command;
      const visible = isAbsolute(first) ? [...tools, ...toolPaths({ HOME: options.env.HOME }, [first])] : tools;
      const start = (mounts: readonly Mount[], cleanUp?: () => Promise<void>): Promise<Launched> =>
        launchInside(program, bubblewrapRoot(options, visible, mounts), options, launch, cleanUp);
      const mounts = [launch.workspace, ...(launch.mounts ?? [])];
      if (!mounts.some(({ access }) => access === 'throwaway')) return start(mounts);
      // The kernel refuses overlays on some file systems, such as FAT or one overlay too many.
      const overlaid = overlays ? await start(mounts).catch((error) => unlessOverlayFault(error, mounts)) : undefined;
      return overlaid ?? startOnCopies(mounts, start);
    },
  };
}

/** Whether overlays work. Throws when nothing does. */
async function tryOverlays(program: string, { env }: FenceOptions): Promise<boolean> {
  const attempt = (mounts: Mount[]): Promise<unknown> => {
    const root = bubblewrapRoot({ env, hidden: [] }, [], mounts);
    return promisify(execFile)(program, [...ISOLATION, ...root, '/bin/sh', '-c', ':'], { env: {} });
  };
  try {
    await attempt([{ source: dirname(fileURLToPath(import.meta.url)), at: '/overlay', access: 'throwaway' }]);
    return true;
  } catch {
    await attempt([]).catch(({ stderr, message }) => {
      throw new VacantError('fence_unavailable', bubblewrapRemedy(program, stderr || message));
    });
    return false;
  }
}

function unlessOverlayFault(error: Error, mounts: readonly Mount[]): undefined {
  if (!/overlay/i.test(error.message) || mounts.some(({ keep }) => keep)) throw error;
}

async function startOnCopies(
  mounts: readonly Mount[],
  start: (mounts: readonly Mount[], cleanUp: () => Promise<void>) => Promise<Launched>,
): Promise<Launched> {
  const scratch = await makeScratch();
  try {
    const copied = [...mounts];
    for (const [index, { source, at, access }] of mounts.entries()) {
      if (access !== 'throwaway') continue;
      copied[index] = { source: join(scratch, String(index)), at, access: 'write' };
      await copy(source, copied[index].source);
    }
    return await start(copied, () => remove(scratch));
  } catch (error) {
    await remove(scratch);
    throw error;
  }
}

/** Runs in the fence before the command. Its last report fails if Vacant has died, so nothing starts unwatched. */
function entryScript({ command, outlet, terminal }: Launch): string {
  const handOut = outlet && shellWords([process.execPath, '-e', HAND_OUT_PORT, String(outlet.port)]);
  // The user's terminal is not the controlling one in here, so keystrokes cannot be pushed into it.
  const ownTerminal = `env SHELL=/bin/sh script -qefc ${shellWords([`exec ${shellWords(command)}`])} /dev/null`;
  return [
    `${CAN_RUN} || { echo missing >&${STATUS_FD}; exit 127; }`,
    handOut ? `NODE_OPTIONS= ${handOut} </dev/null || exit; unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE` : '',
    `echo ready >&${STATUS_FD} && exec ${terminal ? ownTerminal : '"$@"'} ${STATUS_FD}>&- ${CHANNEL_FD}>&-`,
  ].join('\n');
}

async function launchInside(
  program: string,
  root: readonly string[],
  { env }: FenceOptions,
  launch: Launch,
  cleanUp?: () => Promise<void>,
): Promise<Launched> {
  const { command, workspace, outlet, terminal } = launch;
  const entry = ['/bin/sh', '-c', entryScript(launch), 'sh', ...command];
  const child = spawn(program, [...ISOLATION, ...root, '--chdir', workspace.at, '--info-fd', `${INFO_FD}`, ...entry], {
    env: { ...passedVariables(env), HOME: homeOf(env), ...launch.env },
    stdio: coverInherited([...standardStreams(launch), 'pipe', 'pipe', outlet ? 'ipc' : 'ignore']),
    // Ctrl-C goes to Vacant alone, which then ends the fence in good order.
    detached: true,
  });
  const init = text(child.stdio[INFO_FD] as Readable).then(watchInit);
  const status = firstWord(child.stdio[STATUS_FD] as Readable);
  const closePort = receivePort(child, launch);
  const resize = async (): Promise<void> => (await init)?.signalGroup('SIGWINCH');
  if (terminal) process.on('SIGWINCH', resize);

  const launched = supervise(child, launch, {
    kill: () => void init.then((first) => first?.kill()),
    async finish() {
      process.off('SIGWINCH', resize);
      // Bubblewrap exits before the namespace is empty. Its first process is the last to go.
      const first = await init;
      while (first?.kill()) await setTimeout(1);
      closePort();
      await cleanUp?.();
    },
  });

  const word = await status;
  if (word === 'ready' || launch.signal?.aborted) return launched;
  const [complaint] = await Promise.all([text(launched.stderr), launched.ended]);
  if (word === 'missing') throw cannotStart(command, true);
  throw new VacantError('fence_unavailable', `The fence could not be built: ${complaint.trim() || 'bwrap exited'}`);
}

function firstWord(stream: Readable): Promise<string> {
  return new Promise((resolve) => {
    stream.on('data', (data) => resolve(String(data).trim())).on('close', () => resolve(''));
  });
}

/** Joins the port that the fence hands out to the outlet. Returns what closes it. */
function receivePort(child: ChildProcess, { outlet }: Launch): () => void {
  let port: Server | undefined;
  child.once('message', (_, handle) => {
    port = (handle as Server).on('connection', (connection) => outlet?.accept(connection));
    child.send('taken', () => child.connected && child.disconnect());
  });
  return () => port?.close();
}

interface Init {
  /** Whether it was still there. */
  kill(): boolean;
  signalGroup(signal: NodeJS.Signals): void;
}

/** The first process of the fence's PID namespace, from bubblewrap's report. The kernel ends all others with it. */
function watchInit(report: string): Init | undefined {
  const pid = Number(/"child-pid": *(\d+)/.exec(report)?.[1]);
  const born = startTime(pid);
  if (born === undefined) return undefined;
  const send = (target: number, signal: NodeJS.Signals): boolean => {
    try {
      return startTime(pid) === born && process.kill(target, signal);
    } catch {
      return false;
    }
  };
  return { kill: () => send(pid, 'SIGKILL'), signalGroup: (signal) => void send(-pid, signal) };
}

/** Tells a process from a later one with the same id. Undefined once it has exited. */
function startTime(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1)!.split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
