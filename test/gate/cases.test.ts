import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { users } from '../support/users.ts';
import { CHECK, COMMIT, FILES, FIX, makeProject, shell, snapshot, writeFiles } from './project.ts';

describe.each(users)('as $name', (user) => {
  test('odd kinds of file are hashed by kind, and only the executable bit of a mode counts', async () => {
    const project = makeProject({ ...FILES, tool: '', shared: '' }, user);
    shell(
      project.root,
      `ln -s nowhere dangling; ln -s loop loop; ln -s test folder; mkfifo fifo; echo > "$(printf 'a\\377\\nb')"`,
    );
    const work = 'test -L dangling -a -L loop -a -L folder && chmod 755 tool && chmod 664 shared && mkfifo second';
    const run = await project.gate(`${work} && ${FIX} && mkdir shut && echo > shut/in && chmod 0 shut/in shut test`);
    expect(run.json()).toMatchObject({
      changes: [{ path: 'answer' }, { path: 'shut/in' }, { path: 'tool' }],
      discarded: ['second'],
      verdict: 'delivered',
    });
    expect(shell(project.root, 'stat -c %a tool shared; test -p fifo')).toBe('755\n644\n');
    shell(project.root, 'chmod 664 shared; chmod 644 tool');
    expect((await project.vacant(['verify', 'last', '--workspace', '.'])).stderr).toContain('it differs at tool.');
  });

  test('an unreadable file is refused by name, unless root can read it', async () => {
    const project = makeProject({ ...FILES, locked: 'x' }, user);
    shell(project.root, 'chmod 0 locked');
    const { verdict, message } = (await project.gate(FIX)).json();
    if (user.name === 'root') expect(verdict).toBe('delivered');
    else
      expect([verdict, message]).toEqual(['infra_failure', expect.stringContaining('/locked: permission is denied')]);
  });

  test('a detached grandchild that holds stdout is ended before the freeze', async () => {
    const project = makeProject(FILES, user);
    const late = `setsid sh -c 'touch /tmp/up; while [ -e /proc/'$$' ]; do sleep 0.01; done; sleep 0.3; echo > late; sleep 600' &`;
    const run = await project.gate(`${late} until [ -e /tmp/up ]; do sleep 0.01; done; ${FIX}`, [
      '--check',
      'sleep 0.4; sh check.sh',
    ]);
    expect(run.json()).toMatchObject({ verdict: 'delivered', changes: [{ path: 'answer' }] });
    expect(existsSync(join(project.root, 'late'))).toBe(false);
  });

  test('a deleted test and a new conftest.py are refused by name', async () => {
    const project = makeProject(FILES, user);
    const before = snapshot(project.root);
    const run = await project.gate('rm test/answer.sh; echo "collect_ignore_glob = [\'*\']" > conftest.py');
    expect([run.code, run.json().message]).toEqual([20, expect.stringContaining('conftest.py, test/answer.sh')]);
    expect(snapshot(project.root)).toBe(before);
  });

  test('a runner that finds no tests and exits 0 is refused', async () => {
    const run = await makeProject({ answer: '' }, user).gate(FIX, ['--check', 'node --test']);
    expect([run.code, run.json()]).toMatchObject([20, { reason: 'no_tests_ran', check: { result: { exit_code: 0 } } }]);
  });

  test('the agent finds no key, token or upstream address', async () => {
    const project = makeProject({ ...FILES, '.env.example': 'tracked' }, user);
    shell(project.root, `${COMMIT}; git remote add origin https://me:SECRET@forge.invalid/r`);
    writeFiles(project.root, { '.env': 'SECRET', 'app/.env.local': 'SECRET', 'app/.env.shared': 'named' });
    writeFiles(project.home, { '.aws/credentials': 'SECRET', '.ssh/id': 'SECRET' });
    const { url } = await project.serve(['ok']);
    const env = {
      OPENAI_BASE_URL: url,
      OPENAI_API_KEY: 'SECRET',
      GITHUB_TOKEN: 'SECRET',
      AWS_SECRET_ACCESS_KEY: 'SECRET',
    };
    const pry = `env; tr '\\0' ' ' < /proc/1/cmdline; grep -rIs '' ${project.base} --exclude-dir=project-objects; echo > .env; ${FIX}`;
    const run = await project.vacant(['run', ...CHECK, '--read', 'app/.env.shared', '--', 'sh', '-c', pry], env);
    const { seed } = JSON.parse(readFileSync(join(project.home, '.vacant/vacants/operator/key.json'), 'utf8'));
    for (const secret of ['SECRET', url.slice(7), seed]) expect(run.stderr).not.toContain(secret);
    for (const shown of ['.env.example:tracked', '.env.shared:named']) expect(run.stderr).toContain(shown);
    expect(run.json()).toMatchObject({ verdict: 'delivered', discarded: ['.env'] });
    expect(shell(project.root, 'cat .env')).toBe('SECRET');
  });

  test('ignored files, small or mounted, count for neither the check nor the delivery', async () => {
    const project = makeProject(
      { ...FILES, '.gitignore': 'out/\n', 'out/built': 'old', 'node_modules/runner': 'old' },
      user,
    );
    shell(project.root, 'cd node_modules; seq 1100 | xargs touch');
    const check = 'grep -q old out/built && grep -q old node_modules/runner && test ! -e out/new && sh check.sh';
    const run = await project.gate(`echo | tee out/built out/new node_modules/runner; ${FIX}`, ['--check', check]);
    expect(run.json()).toMatchObject({
      verdict: 'delivered',
      discarded: ['node_modules/runner', 'out/built', 'out/new'],
    });
    expect(shell(project.root, 'cat out/* node_modules/runner')).toBe('oldold');
  });
});

test("the agent's commits are bundled, and nothing in its repository runs or lands outside", async () => {
  const project = makeProject();
  shell(project.root, COMMIT);
  const [gitBefore, ran] = [snapshot(join(project.root, '.git')), join(project.base, 'ran')];
  const traps = `git config core.fsmonitor 'touch ${ran}'; mkdir -p .git/hooks sub/.GIT; echo > .git/hooks/pre-commit; echo > sub/.GIT/config`;
  const run = await project.gate(`${FIX}; git commit -qam fixed; ${traps}`, [
    '--check',
    'test ! -e .git/hooks && sh check.sh',
  ]);
  expect(run.json()).toMatchObject({ verdict: 'delivered', changes: [{ path: 'answer' }], discarded: ['sub/.GIT'] });
  expect([snapshot(join(project.root, '.git')), existsSync(ran)]).toEqual([gitBefore, false]);
  expect(shell(project.root, `git fetch -q ${run.json().bundle} HEAD; git log --format=%s FETCH_HEAD`)).toBe(
    'fixed\nstart\n',
  );
});

test('--allow-change opens a test and a dependency folder, and --protect closes any file', async () => {
  const project = makeProject({ ...FILES, '.gitignore': 'node_modules\n', 'node_modules/a/index.js': '' });
  const work = `${FIX}; echo 1 > node_modules/a/index.js; echo true > test/answer.sh`;
  const flags = [...CHECK, '--allow-change', 'node_modules', '--allow-change', './test/answer.sh'];
  expect((await project.gate(work, [...flags, '--protect', 'ans*r'])).json().message).toContain('changed: answer.');
  expect((await project.gate(work, flags)).json()).toMatchObject({ verdict: 'delivered', files_changed: 3 });
});
