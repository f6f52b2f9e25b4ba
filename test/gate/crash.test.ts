import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { run, vacantBin } from '../support/index.ts';
import { CHECK, FILES, FIX, makeProject, shell, snapshot, writeFiles } from './project.ts';

const PATIENCE = { timeout: 60_000, interval: 50 };

test.each([
  ['the agent', []],
  ['the agent, with no fence', ['--no-fence']],
  ['the check', []],
])('SIGKILL during %s leaves no process, no copy and no change', async (during, flags) => {
  const project = makeProject();
  const before = snapshot(project.root);
  const mark = randomUUID();
  const linger = `setsid sh -c 'sleep 600; :' ${mark}$((1+1)) & sleep 600`;
  const [check, agent] =
    during === 'the check' ? [`grep -q 41 answer || { ${linger}; }`, FIX] : ['true', `${FIX}; ${linger}`];
  const alive = () => shell('/proc', `grep -als '${mark}[2]' [0-9]*/cmdline || true`);
  const started = project.start(['run', '--check', check, ...flags, '--', 'sh', '-c', agent]);
  await vi.waitFor(() => expect(alive()).not.toBe(''), PATIENCE);
  started.child.kill('SIGKILL');
  await vi.waitFor(() => expect(alive() + shell(project.home, 'find .vacant -name project')).toBe(''), PATIENCE);
  expect(snapshot(project.root)).toBe(before);
  expect((await project.vacant(['runs'])).json().runs).toMatchObject([{ state: 'killed', verdict: null }]);
});

test('Ctrl-C keeps the work so far as a patch', async () => {
  const project = makeProject();
  const started = project.start(['run', ...CHECK, '--', 'sh', '-c', `${FIX}; echo working; sleep 600`]);
  await started.waitFor(/^working/m);
  started.child.kill('SIGINT');
  const { code, json } = await started.finished;
  expect([code, json().reason, shell(project.root, 'cat answer')]).toEqual([22, 'interrupted', '41\n']);
  expect(shell(project.root, `git apply ${json().patch}; cat answer`)).toBe('42\n');
});

const DIE_AT_SECOND_RENAME = `const fs = require('node:fs');
const { renameSync } = fs;
fs.renameSync = (from, to) => (to.endsWith('/project/second') ? process.kill(process.pid, 'SIGKILL') : renameSync(from, to));
require('node:module').syncBuiltinESMExports();`;

test.each([
  [['undo'], '41\nold\nmine\n', { state: 'undone' }],
  [['undo', '--finish'], '42\nnew\nmine\n', { verdict: 'delivered', receipt: expect.any(String) }],
])('after SIGKILL while applying, %j makes the project whole', async (command, contents, report) => {
  const project = makeProject({ ...FILES, second: 'old\n' });
  writeFiles(project.base, { 'die.cjs': DIE_AT_SECOND_RENAME });
  const gate = ['run', ...CHECK, '--', 'sh', '-c', `${FIX}; echo new > second`];
  const killed = await run(
    [process.execPath, '-r', join(project.base, 'die.cjs'), vacantBin, ...gate],
    project.options(),
  );
  expect([killed.signal, shell(project.root, 'cat answer second; echo mine > notes')]).toEqual([
    'SIGKILL',
    '42\nold\n',
  ]);
  expect((await project.vacant(gate)).stderr).toContain('was cut short');
  expect((await project.vacant(command)).json()).toMatchObject(report);
  expect(shell(project.root, 'cat answer second notes; ls -A | grep vacant || true')).toBe(contents);
});
