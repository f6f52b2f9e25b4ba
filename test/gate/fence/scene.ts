import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll } from 'vitest';
import { bundle } from '../../../scripts/bundle.js';
import { bareEnvironment, checkout, requireTool, run, start, temporaryFolder } from '../../support/index.ts';

const built = join(checkout, '.cache/fence-driver');

beforeAll(() => bundle({ drive: 'test/gate/fence/drive.ts' }, built));

/** A home folder with a project, a working copy and a key, in which `user` launches shell scripts. */
export function scene(user, kind) {
  if (kind !== 'none') requireTool('bwrap');
  if (kind === 'sandbox-runtime') for (const tool of ['socat', 'rg']) requireTool(tool);
  const home = temporaryFolder();
  const [project, copy, key] = ['project', '.vacant/runs/1/copy', '.vacant/key'].map((path) => join(home, path));

  function write(path, text, mode = 0o644) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode });
    return join(home, path);
  }
  write('project/file.txt', 'original\n');
  write('.vacant/runs/1/copy/file.txt', 'copy\n');
  write('.vacant/key', 'SECRET signing key');

  function prepare(script, { access = 'write', launch, options, env, wrap = (command) => command, ...job } = {}) {
    user.own(home);
    const workspace = { source: copy, at: project, access };
    const spec = {
      ...job,
      options: { kind, ...options },
      launch: { command: ['sh', '-c', script], workspace, ...launch },
    };
    const command = user.command([process.execPath, join(built, 'drive.js'), JSON.stringify(spec)]);
    return [wrap(command), { cwd: home, env: { ...bareEnvironment(home), ...env } }];
  }

  return {
    home,
    project,
    copy,
    key,
    write,
    run: (script, settings) => run(...prepare(script, settings)),
    start: (script, settings) => start(...prepare(script, settings)),
  };
}
