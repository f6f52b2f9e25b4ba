import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { VacantError } from '../../log/vacant-error.ts';
import { workerUrl } from '../../store/worker-url.ts';
import type { Fence, FenceOptions, Launch } from './fence.ts';
import { launchInPlace, type Place, type Spawn } from './in-place.ts';
import { passedVariables } from './passed-variables.ts';
import { homeOf, isWithin, spellings } from './paths.ts';
import { shellWords } from './shell.ts';
import { HOME_TOOLCHAINS, toolPaths } from './tool-paths.ts';

/** What `sandbox-runtime.worker.ts` is asked to run. */
export interface SandboxJob {
  script: string;
  port: number | undefined;
  terminal: boolean;
  filesystem: { denyRead: string[]; allowRead: string[]; allowWrite: string[]; denyWrite: string[] };
}

const PACKAGE = '@anthropic-ai/sandbox-runtime';

/** This back end denies by list, where bubblewrap allows by list. */
const PRIVATE_FOLDERS = ['/Users', '/Volumes', '/home', '/root', '/mnt', '/media', '/tmp', tmpdir()];

/** The library's port for its HTTP proxy inside a Linux sandbox. */
const LINUX_PROXY_PORT = 3128;

export async function openSandboxRuntime(options: FenceOptions): Promise<Fence> {
  const { SandboxManager } = await import('@anthropic-ai/sandbox-runtime').catch((cause) => {
    const message = `The fence needs ${PACKAGE}. Install Vacant again without --omit=optional, or pass --no-fence.`;
    throw new VacantError('fence_unavailable', message, 'failure', { cause });
  });
  const { errors } = SandboxManager.checkDependencies();
  if (errors.length > 0) {
    const message = `${PACKAGE} cannot build the fence: ${errors.join('; ')}. Install what it names, or pass --no-fence.`;
    throw new VacantError('fence_unavailable', message);
  }
  return {
    kind: 'sandbox-runtime',
    relocates: false,
    overlays: false,
    launch: (launch) => launchInPlace(launch, (place) => plan(options, launch, place)),
  };
}

async function plan(options: FenceOptions, launch: Launch, { folder, scratch, mark }: Place): Promise<Spawn> {
  const { command, workspace, mounts = [], outlet, terminal = false } = launch;
  const [home, temporary, sockets] = [join(scratch, 'home'), join(scratch, 'tmp'), join(scratch, 'net')];
  await Promise.all([mkdir(temporary), mkdir(sockets), makeHome(home, homeOf(options.env))]);
  const shown = [...mounts, { source: folder, access: workspace.access === 'read' ? 'read' : 'write' }];
  const tools = toolPaths(options.env, [process.execPath, ...command.slice(0, 1).filter(isAbsolute)]);
  const job: SandboxJob = {
    script: script(launch, folder, temporary),
    port: outlet?.port,
    terminal,
    filesystem: {
      denyRead: [...PRIVATE_FOLDERS, homeOf(options.env), workspace.at, ...options.hidden].flatMap(spellings),
      allowRead: [
        ...tools.filter((path) => !isWithin(path, workspace.at)),
        ...(options.read ?? []),
        ...shown.map(({ source }) => source),
        sockets,
        libraryFolder(),
      ].flatMap(spellings),
      allowWrite: [home, temporary, ...shown.filter(({ access }) => access === 'write').map(({ source }) => source)],
      denyWrite: [],
    },
  };
  const [jobFile, commandFile] = [join(scratch, 'job.json'), join(scratch, 'command.sh')];
  await writeFile(jobFile, JSON.stringify(job));
  const env = { ...passedVariables(options.env), HOME: home, TMPDIR: sockets, ...mark };
  // A process of its own, since the library keeps one global configuration and takes over signals. It leaves
  // placeholder files in its working folder, so that is not the workspace.
  const host = spawn(process.execPath, [fileURLToPath(workerUrl('sandbox-runtime')), jobFile, commandFile], {
    cwd: scratch,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const complaint = await Promise.race([once(host.stdout, 'data').then(() => undefined), text(host.stderr)]);
  if (complaint !== undefined) {
    const reason = /^\w*Error: (.*)/m.exec(complaint)?.[1] ?? complaint;
    throw new VacantError('fence_unavailable', `${PACKAGE} cannot build the fence: ${reason}`);
  }
  return {
    command: ['/bin/sh', commandFile],
    cwd: scratch,
    env: { ...env, VACANT_TUNNEL_URL: launch.env?.HTTPS_PROXY, ...launch.env },
  };
}

/** The library runs a program of its own inside the sandbox. */
function libraryFolder(): string {
  return dirname(createRequire(import.meta.url).resolve(`${PACKAGE}/package.json`));
}

/** An empty home folder, with links to the toolchains in the real one. */
async function makeHome(home: string, real: string): Promise<void> {
  await mkdir(home);
  for (const path of HOME_TOOLCHAINS.filter((path) => existsSync(join(real, path)))) {
    await mkdir(dirname(join(home, path)), { recursive: true });
    await symlink(join(real, path), join(home, path));
  }
}

function script({ command, outlet, env = {} }: Launch, folder: string, temporary: string): string {
  const lines = [`cd ${shellWords([folder])} || exit`, `export TMPDIR=${shellWords([temporary])}`];
  if (outlet && process.platform === 'linux') {
    // On macOS the outlet's own port is open. On Linux it has to be joined to the library's.
    const inner = `TCP:127.0.0.1:${LINUX_PROXY_PORT},retry=500,interval=0.01`;
    lines.push(
      `socat TCP-LISTEN:${outlet.port},bind=127.0.0.1,fork,reuseaddr ${inner} </dev/null >/dev/null 2>&1 &`,
      `socat -u /dev/null TCP:127.0.0.1:${outlet.port},retry=500,interval=0.01`,
    );
  }
  // The library points these at the proxy without the run's token. A script is public, so it only names the value.
  const proxies = Object.keys(env).filter((name) => /^https?_proxy$/i.test(name));
  lines.push(...proxies.map((name) => `export ${name}="$VACANT_TUNNEL_URL"`));
  return [...lines, `exec ${shellWords(command)}`].join('\n');
}
