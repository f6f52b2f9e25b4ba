import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import type { Environment } from '../../net/proxy/providers.ts';
import { coverInherited } from './cover-inherited.ts';
import type { Launch, Launched } from './fence.ts';
import { isWithin } from './paths.ts';
import { importPathIn } from './python-environments.ts';
import { copy, makeScratch, REMOVE, remove } from './scratch.ts';
import { CAN_RUN } from './shell.ts';
import { cannotStart, standardStreams, supervise } from './supervise.ts';

/** Where a process runs when there are no mounts to arrange its folders. */
export interface Place {
  /** The working folder. */
  folder: string;
  /** Removed when the process ends. */
  scratch: string;
  /** A helper process that has these variables ends with the launch. */
  mark: Environment;
}

export interface Spawn {
  command: readonly string[];
  cwd: string;
  env: Environment;
}

/** Lists the processes that inherited the mark "$2". It finds those that left their process group. */
const MARKED =
  process.platform === 'linux'
    ? `grep -lszxF "VACANT_LAUNCH=$2" /proc/[0-9]*/environ | cut -d/ -f3`
    : `ps -axEww -o pid= -o command= | grep "VACANT_[L]AUNCH=$2" | awk '{ print $1 }'`;

/** Reads a process group, and ends it when stdin closes, which also happens when Vacant is killed. */
const REAPER = `read group; read _; [ -z "$group" ] || kill -s KILL -- "-$group"
while pids=$(${MARKED}); [ -n "$pids" ]; do kill -s KILL $pids; done
${REMOVE}`;

/** Launches without namespaces: copies and links stand in for mounts, and a reaper for the PID namespace. */
export async function launchInPlace(launch: Launch, plan: (place: Place) => Promise<Spawn>): Promise<Launched> {
  const scratch = await makeScratch();
  const mark = { VACANT_LAUNCH: randomUUID() };
  const reaper = spawn('/bin/sh', ['-c', REAPER, 'sh', scratch, mark.VACANT_LAUNCH], {
    env: { PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const reaped = once(reaper, 'exit');
  const added: string[] = [];
  const finish = async (): Promise<void> => {
    reaper.stdin.end();
    await reaped;
    await Promise.all(added.map(remove));
  };
  try {
    const folder = await arrange(launch, scratch, added);
    const { command, cwd, env } = await plan({ folder, scratch, mark });
    await promisify(execFile)('/bin/sh', ['-c', CAN_RUN, 'sh', launch.command[0] ?? ''], { cwd: folder, env }).catch(
      () => Promise.reject(cannotStart(launch.command, false)),
    );
    const child = spawn('/bin/sh', ['-c', 'exec "$@"', 'sh', ...command], {
      cwd,
      env: { ...env, ...mark, PYTHONPATH: importPathIn(folder, launch.workspace.at, env) },
      stdio: coverInherited(standardStreams(launch)),
      // An interactive process must stay in the terminal's foreground group.
      detached: !launch.terminal,
    });
    if (!launch.terminal) reaper.stdin.write(`${child.pid}\n`);
    return supervise(child, launch, { kill: () => child.kill('SIGKILL'), finish });
  } catch (error) {
    await finish();
    throw error;
  }
}

/** Returns the working folder. What it puts into a lasting workspace is listed in `added`. */
async function arrange({ workspace, mounts = [] }: Launch, scratch: string, added: string[]): Promise<string> {
  const lasting = workspace.access !== 'throwaway';
  const folder = lasting ? workspace.source : join(scratch, 'work', basename(workspace.at));
  if (!lasting) {
    await mkdir(dirname(folder));
    await copy(workspace.source, folder);
  }
  const inside = mounts.filter(({ at }) => isWithin(at, workspace.at)).sort((a, b) => a.at.length - b.at.length);
  for (const { source, at, access } of inside) {
    const target = join(folder, relative(workspace.at, at));
    if (lasting && existsSync(target)) continue;
    await mkdir(dirname(target), { recursive: true });
    await remove(target);
    if (lasting) added.push(target);
    await (access === 'write' ? symlink(source, target) : copy(source, target));
  }
  return folder;
}
