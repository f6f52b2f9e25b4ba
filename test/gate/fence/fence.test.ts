import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { bubblewrapRemedy } from '../../../src/gate/fence/bubblewrap-remedy.ts';
import { startScriptedModel } from '../../../src/net/scripted-model/scripted-model.ts';
import { onTerminal, requireTool, temporaryFolder, users } from '../../support/index.ts';
import { scene } from './scene.ts';

const model = await startScriptedModel(['hello from the model']);
afterAll(() => model.close());

const CALL = `node -e 'fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body: "{}",
  headers: { authorization: "Bearer " + process.env.OPENAI_API_KEY } }).then((r) => r.text()).then(console.log)'`;

/** Leaves its session, keeps stdout open, and holds a lock for as long as it lives. */
const GRANDCHILD = `setsid flock held sh -c ': > up; sleep 60; : > late' & until [ -e up ]; do sleep 0.01; done`;
const isHeld = (folder) => spawnSync('flock', ['-n', join(folder, 'held'), 'true']).status !== 0;

describe.each(users)('as $name', (user) => {
  describe.each(['bubblewrap', 'sandbox-runtime', 'none'])('%s', (kind) => {
    test('it works in the copy, calls the model, and is given no secret variable', async () => {
      const { run, copy, project } = scene(user, kind);
      const env = { OPENAI_API_KEY: 'SECRET-1', GITHUB_TOKEN: 'SECRET-2', AWS_SECRET_ACCESS_KEY: 'SECRET-3' };
      const script = `cat file.txt - > new.txt; env; ${CALL}; exit 7`;
      const done = await run(script, { env, upstream: model.url, launch: { input: 'typed\n' } });
      expect(done.code, done.stderr).toBe(7);
      expect(done.stdout).toContain('hello from the model');
      expect(done.stdout).not.toMatch(new RegExp(`SECRET|${new URL(model.url).host}|NODE_CHANNEL`));
      expect(model.requests.at(-1).headers.authorization).toBe('Bearer SECRET-1');
      expect(readFileSync(join(copy, 'new.txt'), 'utf8')).toBe('copy\ntyped\n');
      expect(readdirSync(copy)).toEqual(['file.txt', 'new.txt']);
      expect(readdirSync(project)).toEqual(['file.txt']);
    });

    test('a detached grandchild is gone when the launch ends', async () => {
      const { run, copy } = scene(user, kind);
      expect((await run(GRANDCHILD)).code).toBe(0);
      expect(isHeld(copy)).toBe(false);
      expect(existsSync(join(copy, 'late'))).toBe(false);
    });

    test('SIGKILL of the launcher ends everything', async () => {
      const { start, copy } = scene(user, kind);
      const launcher = start(`${GRANDCHILD}; echo going; sleep 60`);
      await launcher.waitFor(/going/);
      expect(isHeld(copy)).toBe(true);
      launcher.child.kill('SIGKILL');
      await vi.waitFor(() => expect(isHeld(copy)).toBe(false), 30_000);
      expect(existsSync(join(copy, 'late'))).toBe(false);
    });

    test('a throwaway view takes writes and keeps none', async () => {
      const { run, write, copy, project } = scene(user, kind);
      const dependency = write('project/node_modules/a.js', 'dependency\n');
      const modules = join(project, 'node_modules');
      const mounts = [{ source: modules, at: modules, access: 'throwaway' }];
      const script = 'echo 1 >> file.txt; echo 2 >> node_modules/a.js; cat file.txt node_modules/a.js';
      const done = await run(script, { access: 'throwaway', launch: { mounts } });
      expect(done.stdout, done.stderr).toBe('copy\n1\ndependency\n2\n');
      expect(readdirSync(copy)).toEqual(['file.txt']);
      expect(readFileSync(join(copy, 'file.txt'), 'utf8') + readFileSync(dependency, 'utf8')).toBe(
        'copy\ndependency\n',
      );
    });

    test('the probe tells a fence from none', async () => {
      const { run, key } = scene(user, kind);
      const holds = kind !== 'none';
      expect((await run('', { upstream: model.url, keyPath: key })).json()).toEqual({
        holds,
        proxy_reachable: true,
        decoy_unreachable: holds,
        key_unreadable: holds,
        fault: holds ? null : expect.stringMatching(/listener outside.*signing key/),
      });
    });
  });

  test.each(['bubblewrap', 'sandbox-runtime'])(
    '%s shows tools and --read, and hides the rest of home',
    async (kind) => {
      const { run, write, home } = scene(user, kind);
      const secrets = [
        '.ssh/id',
        '.cargo/credentials.toml',
        '.local/share/keyrings/login',
        'project/.env',
        '.vacant/key',
      ];
      for (const path of secrets) write(path, 'SECRET');
      write('.cargo/bin/direct', '#!/bin/sh\necho direct', 0o755);
      write('.npm-global/node_modules/tool/data', 'linked\n');
      const linked = write(
        '.npm-global/node_modules/tool/cli',
        '#!/bin/sh\ncat "$(dirname "$(realpath "$0")")/data"',
        0o755,
      );
      mkdirSync(join(home, '.local/bin'));
      symlinkSync(linked, join(home, '.local/bin/linked'));
      const notes = write('notes/task.md', 'readable\n');
      const done = await run(
        `direct; linked; cat ${notes}; echo changed > ${notes}; cd ${home}; cat ${secrets.join(' ')}`,
        {
          env: { PATH: `${home}:${home}/.cargo/bin:${home}/.local/bin:/usr/bin:/bin` },
          options: { read: [notes] },
        },
      );
      expect(done.stdout, done.stderr).toBe('direct\nlinked\nreadable\n');
      expect(readFileSync(notes, 'utf8')).toBe('readable\n');
    },
  );

  test('bubblewrap shows the copy at the usual path, without capabilities or host sockets', async () => {
    const { run, project } = scene(user, 'bubblewrap');
    const socket = join(temporaryFolder(), 'host.sock');
    const server = createServer().listen(socket);
    onTestFinished(() => server.close());
    const done = await run(`pwd; grep CapEff /proc/self/status; ls ${socket} /etc/shadow /run /opt`);
    expect(done.stdout).toBe(`${project}\nCapEff:\t0000000000000000\n`);
  });

  test.each(['bubblewrap', 'sandbox-runtime'])('%s passes on no open descriptor or temporary file', async (kind) => {
    const { run, key } = scene(user, kind);
    const wrap = (command) => ['bash', '-c', `exec "$@" 7<${key} 200<${key}`, 'bash', ...command];
    const other = scene(user, kind);
    user.own(other.home);
    const done = await run(`bash -c "cat <&7; cat <&200; cat ${other.key}; echo tried"`, { wrap });
    expect(done.stdout, done.stderr).toBe('tried\n');
  });

  test('VACANT_HOME stays hidden inside a folder that --read names', async () => {
    const { run, write, home, key } = scene(user, 'bubblewrap');
    const other = write('other.txt', 'shown\n');
    expect((await run(`cat ${other} ${key} file.txt`, { options: { read: [home] } })).stdout).toBe('shown\ncopy\n');
  });

  test('an interactive agent has a terminal of its own, which gets Ctrl-C and the new size', async () => {
    const { start } = scene(user, 'bubblewrap');
    const script = `trap 'stty size' WINCH; trap 'echo interrupted; exit 3' INT; echo "inner $(stty size)"
      while :; do sleep 0.05; done`;
    const wrap = (command) => onTerminal(['sh', '-c', 'echo "outer $(tty)"; exec "$@"', 'sh', ...command]);
    const agent = start(script, { launch: { terminal: true }, wrap });
    const [, terminal] = await agent.waitFor(/outer (\S+)\s/);
    await agent.waitFor(/inner 40 120/);
    execFileSync('stty', ['-F', terminal, 'cols', '77']);
    await agent.waitFor(/40 77/);
    agent.child.stdin.write('\x03');
    expect(await agent.finished).toMatchObject({ code: 3, stdout: expect.stringContaining('interrupted') });
  });
});

const ordinary = users[1];

describe.each(['bubblewrap', 'none'])('%s', (kind) => {
  test('a link on the way to a mount point is not followed', async () => {
    const { run, write, copy, project, home } = scene(ordinary, kind);
    const kept = write('elsewhere/modules/kept', '');
    symlinkSync(join(home, 'elsewhere'), join(copy, 'package'));
    const mounts = [{ source: project, at: join(project, 'package/modules'), access: 'throwaway' }];
    expect((await run('true', { access: 'throwaway', launch: { mounts } })).stderr).toContain('package is a link');
    expect(existsSync(kept)).toBe(true);
  });

  test.each([0, 300])('a signal after %i ms stops it', async (stop_ms) => {
    const done = await scene(ordinary, kind).run('trap "" TERM; sleep 600', { stop_ms });
    expect(done.stderr).toContain('stopped');
  });

  test.each([
    ['no-such-agent', 'is not on PATH'],
    ['./file.txt', 'is not an executable file'],
  ])('%s cannot start', async (program, why) => {
    const done = await scene(ordinary, kind).run('', { launch: { command: [program] } });
    expect(done.stderr).toContain(`cannot_start: ${program} ${why}`);
  });
});

/** Settings that put a script in the place of bwrap. */
function withBubblewrap({ write, home }, script) {
  write('fake/bwrap', `#!/bin/bash\n${script}`, 0o755);
  return { env: { PATH: `${home}/fake:/usr/bin:/bin` } };
}

test('without overlays a throwaway view is a copy', async () => {
  const here = scene(ordinary, 'bubblewrap');
  const old = `[[ "$*" == *--overlay-src* ]] && exit 1; exec ${requireTool('bwrap')} "$@"`;
  const done = await here.run('echo 1 >> file.txt; cat file.txt', {
    access: 'throwaway',
    ...withBubblewrap(here, old),
  });
  expect(done.stdout, done.stderr).toBe('copy\n1\n');
  expect(readFileSync(join(here.copy, 'file.txt'), 'utf8')).toBe('copy\n');
});

test('the probe finds a fence that lacks its network namespace', async () => {
  const here = scene(ordinary, 'bubblewrap');
  const leaky = withBubblewrap(here, `exec ${requireTool('bwrap')} "$1" --share-net "\${@:2}"`);
  const done = await here.run('', { ...leaky, upstream: model.url, keyPath: here.key });
  expect(done.json()).toMatchObject({ holds: false, decoy_unreachable: false, key_unreadable: true });
});

test('a missing or blocked bubblewrap is reported with a remedy', async () => {
  const here = scene(ordinary, 'bubblewrap');
  expect((await here.run('', { env: { PATH: here.home } })).stderr).toMatch(
    /^fence_unavailable.*apt install bubblewrap/,
  );
  const blocked = await here.run('', withBubblewrap(here, 'echo "bwrap: setting up uid map: denied" >&2; exit 1'));
  expect(blocked.stderr).toMatch(/^fence_unavailable.*uid map: denied.*--no-fence/);
});

test.each([
  ['/proc/sys/kernel/apparmor_restrict_unprivileged_userns', '1', 'profile bwrap /usr/bin/bwrap'],
  ['/proc/sys/kernel/unprivileged_userns_clone', '0', 'unprivileged_userns_clone=1'],
  ['/proc/sys/user/max_user_namespaces', '0', 'user.max_user_namespaces='],
  ['/.dockerenv', '', 'seccomp=unconfined'],
])('the remedy follows from %s', (path, content, remedy) => {
  const read = (asked) => (asked === path ? content : undefined);
  expect(bubblewrapRemedy('/usr/bin/bwrap', 'denied', read)).toContain(remedy);
});
