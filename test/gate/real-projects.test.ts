import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { failureLines } from '../../src/gate/check/failure-lines.ts';
import { startScriptedModel } from '../../src/net/scripted-model/scripted-model.ts';
import { requireTool } from '../support/index.ts';
import { users } from '../support/users.ts';
import { CHECK, COMMIT, callModel, FILES, FIX, makeProject, shell, writeFiles } from './project.ts';

const PYTHON_PROJECT = { 'src/calc.py': 'answer = 41\n', 'check.py': 'import calc\nassert calc.answer == 42\n' };
const PYTHON_CHECK = ['--check', '.venv/bin/python -B check.py'];

function installEditable(root, python = '/usr/bin/python3') {
  requireTool('python3');
  shell(root, `${python} -m venv --without-pip .venv; cd .venv/lib/*/site-packages; echo ${root}/src > calc.pth`);
}

describe.each(users)('as $name', (user) => {
  test('a package of a monorepo has its hoisted and sibling packages, but not their secrets', async () => {
    const project = makeProject(
      {
        '.gitignore': 'node_modules\n.env\n',
        '.env': 'SECRET',
        'package.json': '{"workspaces":["packages/*"]}',
        'node_modules/hoisted/index.js': 'module.exports = 40',
        'packages/lib/package.json': '{}',
        'packages/lib/index.js': 'module.exports = 2',
        'packages/lib/.env': 'SECRET',
        'packages/other/notes': 'SECRET',
        'packages/app/package.json': '{"dependencies":{"lib":"*"}}',
        'packages/app/answer': '41',
        'packages/app/check.js': `assert.equal(fs.readFileSync('answer', 'utf8'), require('hoisted') + require('lib'))`,
      },
      user,
    );
    shell(project.root, 'ln -s ../packages/lib node_modules/lib');
    const flags = ['--workspace', 'packages/app', '--check', 'node -e "$(cat check.js)"'];
    const run = await project.gate(`grep -rs SECRET ../..; echo > ../lib/index.js; ${FIX}`, flags);
    expect([run.code, run.json().reason]).toEqual([0, 'check_passed']);
    expect(run.stderr).not.toContain('SECRET');
    expect((await project.vacant(['replay', 'last'])).code).toBe(0);
    expect((await project.vacant(['verify', 'last', '--workspace', 'packages/app', '--rerun'])).code).toBe(0);
  });

  test('a virtual environment works unactivated, with its interpreter in the home folder', async () => {
    const project = makeProject(PYTHON_PROJECT, user);
    shell(project.home, 'mkdir -p pythons/bin; cp /usr/bin/python3 pythons/bin');
    installEditable(project.root, join(project.home, 'pythons/bin/python3'));
    expect((await project.gate('echo "answer = 42" > src/calc.py', PYTHON_CHECK)).code).toBe(0);
  });
});

test('a link that poses as an interpreter opens nothing', async () => {
  const project = makeProject({ ...FILES, 'env/pyvenv.cfg': '' });
  writeFiles(project.home, { private: 'SECRET' });
  shell(project.root, `mkdir env/bin; ln -s ${project.home}/private env/bin/python`);
  const run = await project.gate(`cat env/bin/python; ${FIX}`);
  expect([run.code, run.stderr.includes('SECRET')]).toEqual([0, false]);
});

test('without a fence, an editable install does not make the check judge the original', async () => {
  const project = makeProject({ ...PYTHON_PROJECT, 'src/calc.py': 'answer = 42\n' });
  installEditable(project.root);
  const run = await project.gate('echo "answer = 0" > src/calc.py', [...PYTHON_CHECK, '--no-fence']);
  expect([run.code, run.json().reason]).toEqual([20, 'check_failed']);
  expect(readFileSync(join(project.root, 'src/calc.py'), 'utf8')).toBe('answer = 42\n');
});

test('installed packages are protected in an environment of any name', async () => {
  const project = makeProject({ ...FILES, 'env/lib/python3/site-packages/runner.py': '' });
  const run = await project.gate(`echo pass > env/lib/python3/site-packages/runner.py; ${FIX}`);
  expect(run.json().reason).toBe('protected_file_changed');
});

test('ignored key files are withheld, but not fixtures, packages or what --read names', async () => {
  const ignored = ['.npmrc', 'tls.pem', 'config/master.key', 'prod.env', 'secrets.json', 'terraform.tfstate'];
  const open = ['node_modules/certifi/cacert.pem', 'fixture.pem', 'wanted.key'];
  const project = makeProject({ ...FILES, '.gitignore': [...ignored, 'wanted.key'].join('\n') });
  shell(project.root, COMMIT);
  const files = [...ignored, ...open, '.aws/credentials', '.dev.vars', 'id_rsa'];
  writeFiles(project.root, Object.fromEntries(files.map((path) => [path, 'MARK'])));
  const run = await project.gate('grep -rl MARK . | sort > /tmp/seen; mv /tmp/seen .; echo 42 > answer', [
    ...CHECK,
    ...['--read', 'wanted.key'],
  ]);
  expect(run.code).toBe(0);
  const seen = readFileSync(join(project.root, 'seen'), 'utf8');
  expect(seen.trim().split('\n')).toEqual(open.map((path) => `./${path}`).sort());
});

test.each([
  ['./absent.sh', './absent.sh'],
  ['sh absent.sh', 'absent.sh'],
  ['bash absent.sh', 'absent.sh'],
  ['npm run tests', 'tests'],
  ['/usr/bin/python3 -S -m pytest', 'pytest'],
])('the check %s is found missing before the agent can write its own', async (check, name) => {
  const project = makeProject({ 'package.json': '{}' });
  const run = await project.gate('echo true > absent.sh; chmod +x absent.sh', ['--check', check]);
  expect([run.code, run.json()]).toMatchObject([
    22,
    { reason: 'check_not_found', attempts: 0, message: expect.stringContaining(`"${name}"`) },
  ]);
});

test('a local model server that is switched off stops the run before the agent starts', async () => {
  const model = await startScriptedModel(['ok']);
  await model.close();
  const run = await makeProject().vacant(['run', '--upstream', model.url, ...CHECK, '--', 'sh', '-c', FIX]);
  expect([run.code, run.json()]).toMatchObject([
    22,
    { reason: 'upstream_failed', attempts: 0, message: expect.stringContaining('Start the model server') },
  ]);
});

test("a change that fails together with the user's edit to another file is a conflict", async () => {
  const project = makeProject();
  const { url } = await project.serve(() => shell(project.root, 'echo "grep -qx 41 answer" > test/mine.sh'));
  const run = await project.vacant(['run', '--upstream', url, ...CHECK, '--', 'sh', '-c', `${callModel()}; ${FIX}`]);
  expect([run.code, run.json()]).toMatchObject([
    22,
    { reason: 'conflict', message: expect.stringContaining('test/mine.sh') },
  ]);
  expect(shell(project.root, 'cat answer test/mine.sh')).toBe('41\ngrep -qx 41 answer\n');
  expect((await project.vacant(['verify', 'last'])).code).toBe(0);
});

test('a refusal names the failing tests, or else shows how the output ended', () => {
  expect(failureLines('ok 1 - a\n  not ok 2 - b\n# tests 2\n')).toEqual(['not ok 2 - b']);
  expect(failureLines('F.\n\x1b[31mFAILED\x1b[0m t.py::test_a\n1 failed\n')).toEqual(['FAILED t.py::test_a']);
  expect(failureLines('1\n2\n3\n\n4\n5\n6\n')).toEqual(['2', '3', '4', '5', '6']);
});
