import { chmodSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { runGate } from '../../src/gate/run/run-gate.ts';
import { findUpstreams } from '../../src/net/proxy/upstreams.ts';
import { requireTool } from '../support/index.ts';
import { CHECK, COMMIT, callModel, FILES, FIX, makeProject, shell, snapshot, writeFiles } from './project.ts';

const countingCheck = (before: string, after: string) => [
  '--check',
  `grep -q 42 answer && printf '${after}' || printf '${before}'`,
];

test.each([
  [20, 'check_failed', 'echo 43 > answer', CHECK],
  [20, 'no_change', 'touch answer; chmod 664 answer; mkdir empty', CHECK],
  [20, 'protected_file_changed', 'echo "exit 0" > check.sh', CHECK],
  [20, 'check_timed_out', FIX, ['--check', 'grep -q 41 answer || sleep 600', '--check-timeout', '1s']],
  [20, 'fewer_tests', FIX, countingCheck('# tests 3', '# tests 2')],
  [20, 'more_skips', FIX, countingCheck('# tests 3', '# tests 3\\n# skipped 1')],
  [20, 'budget_exhausted', () => `${FIX}; ${callModel()}; sleep 600`, [...CHECK, '--max-requests', '1']],
  [20, 'budget_exhausted', () => `${FIX}; ${callModel()}; sleep 600`, [...CHECK, '--max-tokens', '1']],
  [20, 'budget_exhausted', `${FIX}; sleep 600`, [...CHECK, '--timeout', '4']],
  [20, 'budget_exhausted', 'truncate -s 1T answer', CHECK],
  [22, 'level_missed', FIX, [...CHECK, '--require-level', 'a']],
  [22, 'check_not_found', FIX, ['--check', 'no-such-runner -q']],
  [22, 'check_not_found', FIX, ['--check', 'no-such-runner -q', '--allow-change', 'tests/']],
])('exit %i for %s leaves the project as it was (%#)', async (code, reason, script, flags) => {
  const project = makeProject();
  const before = snapshot(project.root);
  const run = await project.gate(typeof script === 'string' ? script : script(), flags);
  expect(run.json()).toMatchObject({ reason, verdict: code === 20 ? 'refused' : 'infra_failure' });
  expect(run.code).toBe(code);
  expect(snapshot(project.root)).toBe(before);
});

test("a passing change is delivered whatever the agent's exit code, and can be undone once", async () => {
  const project = makeProject();
  const before = snapshot(project.root);
  const run = await project.gate(`${FIX}; echo true > test/new.sh; echo said; exit 3`);
  expect(run.json()).toMatchObject({
    ...{ verdict: 'delivered', level: 'B', requests_seen: 1, mediated: true, agent_exit_code: 3, model: 'm' },
    check: { baseline: { exit_code: 1, tests: 1 }, result: { exit_code: 0, tests: 2 } },
    changes: [
      { path: 'answer', change: 'modified' },
      { path: 'test/new.sh', change: 'added' },
    ],
  });
  expect([run.code, run.stderr]).toEqual([0, expect.stringContaining('said\n')]);
  expect((await project.vacant(['show'])).json()).toMatchObject({
    calls: [{ model: 'm', status: 200 }],
    check_output: '# tests 2\n',
    diff: expect.stringContaining('-41\n+42\n'),
  });

  shell(project.root, 'echo mine > answer');
  expect(await project.vacant(['undo'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('after the run: answer'),
  });
  shell(project.root, `test -e test/new.sh; ${FIX}`);
  expect((await project.vacant(['undo'])).code).toBe(0);
  expect(snapshot(project.root)).toBe(before);
  expect((await project.vacant(['undo', run.json().run_id])).stderr).toContain('already undone');
  expect((await project.vacant(['runs'])).json().runs).toMatchObject([{ state: 'undone' }]);
});

test('an agent that goes round the proxy reaches nothing, and is not taken for an honest refusal', async () => {
  const project = makeProject();
  const [upstream, second] = [await project.serve(['ok']), await project.serve(['ok'])];
  const agent = ['sh', '-c', `${callModel(`${second.url}/v1`)} && ${FIX}`];
  const run = await project.vacant(['run', '--upstream', upstream.url, ...CHECK, '--', ...agent]);
  expect([run.code, run.json()]).toMatchObject([22, { reason: 'no_model_calls', requests_seen: 0 }]);
  expect(second.requests).toEqual([]);
});

test('a plain script is delivered only from inside a fence', async () => {
  const project = makeProject();
  const bare = await project.vacant(['run', ...CHECK, '--no-fence', '--', 'sh', '-c', FIX]);
  expect([bare.code, bare.json().reason]).toEqual([22, 'no_model_calls']);
  const fenced = await project.vacant(['run', ...CHECK, '--', 'sh', '-c', FIX]);
  expect([fenced.code, fenced.json().mediated]).toEqual([0, false]);
  expect(fenced.stderr).toContain('--upstream URL');
});

test('an upstream that only fails, an agent that is missing and a missing check are told apart', async () => {
  const project = makeProject();
  const { url } = await project.serve([{ status: 401, text: 'Wrong key' }]);
  const rejected = await project.vacant(['run', '--upstream', url, ...CHECK, '--', 'sh', '-c', callModel()]);
  expect([rejected.code, rejected.json()]).toMatchObject([
    22,
    { reason: 'upstream_failed', message: expect.stringContaining('401') },
  ]);
  const missing = await project.vacant(['run', '--upstream', url, ...CHECK, '--', 'no-such-agent']);
  expect([missing.code, missing.json()]).toMatchObject([22, { reason: 'agent_not_started', receipt: null }]);
  expect(await project.vacant(['run', '--', 'true'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--check'),
  });
});

test.each([
  ['fence_unavailable', () => 'echo "bwrap: No permissions to create new namespace" >&2; exit 1'],
  ['fence_probe_failed', () => `shift; exec ${requireTool('bwrap')} --unshare-all --share-net "$@"`],
])('%s stops the run before launch', async (reason, bwrap) => {
  const project = makeProject();
  writeFiles(project.base, { 'bin/bwrap': `#!/bin/sh\n${bwrap()}\n` });
  chmodSync(join(project.base, 'bin/bwrap'), 0o755);
  const PATH = `${project.base}/bin:${dirname(process.execPath)}:/usr/bin:/bin`;
  const run = await project.gate('echo launched', CHECK, { PATH });
  expect([run.code, run.json()]).toMatchObject([22, { reason, level: null, receipt: null, attempts: 0 }]);
  expect(run.stderr).not.toContain('launched');
});

test('a frozen tree that changes under the check is named, and not delivered', async () => {
  const project = makeProject();
  const where = join(project.base, 'where');
  const check = `test ! -e ${where} || echo 0 > "$(cat ${where})/answer"`;
  const run = await project.gate(`${FIX}; pwd > ${where}`, ['--no-fence', '--check', check]);
  expect([run.code, run.json()]).toMatchObject([
    22,
    { reason: 'tree_changed', message: expect.stringContaining('answer') },
  ]);
  expect(readFileSync(join(project.root, 'answer'), 'utf8')).toBe(FILES.answer);
});

test.each([
  ['answer', 22, 'mine\n'],
  ['notes', 0, '42\n'],
])("the user's edit to %s during the run survives", async (file, code, answer) => {
  const project = makeProject({ ...FILES, notes: '' });
  const { url } = await project.serve(() => shell(project.root, `echo mine > ${file}`));
  const run = await project.vacant(['run', '--upstream', url, ...CHECK, '--', 'sh', '-c', `${callModel()}; ${FIX}`]);
  expect([run.code, run.json().reason]).toEqual([code, code ? 'conflict' : 'check_passed']);
  expect(shell(project.root, `cat ${file} answer`)).toBe(`mine\n${answer}`);
  expect(readFileSync(run.json().patch, 'utf8')).toContain('-41\n+42\n');
});

test('a runner comes across a suite from outside that the check does not name', async () => {
  const project = makeProject();
  writeFiles(project.base, { 'held/more.sh': 'test -e more' });
  const flags = ['--suite', '../held', '--check', 'for t in */*.sh; do sh $t || exit; done'];
  expect((await project.gate(`${FIX}; mkdir held; echo > held/more.sh`, flags)).json().reason).toBe('check_failed');
  expect((await project.gate(`${FIX}; echo > more`, flags)).json().verdict).toBe('delivered');
});

test('skips in a part that the failing baseline never reached are no refusal', async () => {
  const check = 'echo "# tests 1"; grep -q 42 answer && echo "3 passed, 1 skipped in 0.1s"';
  expect((await makeProject().gate(FIX, ['--check', check])).json().verdict).toBe('delivered');
});

test('a retry starts from a fresh copy and is told of the failure', async () => {
  const project = makeProject();
  const script = (prompt: string) =>
    prompt.includes('# tests 1') ? `grep -q refused $VACANT_FEEDBACK && ${FIX}` : 'echo > junk';
  const run = await project.gateHooked(script, [...CHECK, '--attempts', '3']);
  expect(run.json()).toMatchObject({
    verdict: 'delivered',
    attempts: 2,
    requests_seen: 4,
    changes: [{ path: 'answer' }],
  });
});

test.each(['project/held', 'held'])('a suite in %s reaches neither the agent, its git nor a retry', async (place) => {
  const project = makeProject({ answer: '41\n' });
  const suite = join(project.base, place);
  writeFiles(suite, { 'run.sh': 'echo SECRET; grep -qx 42 answer' });
  shell(project.root, 'git init -q; git add -A');
  const pry = `cat ${suite}/* $VACANT_FEEDBACK; git show :held/run.sh; mkdir -p held; echo > held/run.sh`;
  const script = `${pry}; test -z "$VACANT_FEEDBACK" && echo 43 > answer || { rm -r held; ${FIX}; }`;
  const run = await project.gate(script, ['--suite', suite, '--check', 'sh $VACANT_SUITE/run.sh', '--attempts', '2']);
  expect(run.json()).toMatchObject({ verdict: 'delivered', attempts: 2, changes: [{ path: 'answer' }] });
  expect(run.stderr).toContain('did not pass the held-out tests');
  expect(run.stderr).not.toContain('SECRET');
  expect((await project.vacant(['verify', 'last', '--rerun', '--suite', suite])).json().checked.rerun).toBe(true);
});

test('the fence of macOS carries a run with git, dependencies and a suite', async () => {
  for (const tool of ['socat', 'rg']) requireTool(tool);
  const project = makeProject({ ...FILES, '.gitignore': 'node_modules', 'node_modules/a': 'old' });
  shell(project.root, COMMIT);
  writeFiles(project.base, { 'held/more.sh': 'grep -q old node_modules/a' });
  const { url } = await project.serve(['ok']);
  const work = `${callModel()}; ${FIX}; echo > node_modules/a; git commit -qam fixed; cat ${project.base}/held/* > seen`;
  const report = await runGate({
    ...{ home: join(project.home, '.vacant'), env: project.options().env, workspace: project.root },
    ...{ fence: 'sandbox-runtime', suite: join(project.base, 'held'), upstreams: findUpstreams({}, url) },
    agent: { command: ['sh', '-c', work] },
    check: 'sh check.sh && sh $VACANT_SUITE/more.sh',
  });
  expect(report).toMatchObject({ verdict: 'delivered', level: 'B', requests_seen: 1, bundle: expect.any(String) });
  expect([report.changes.map(({ path }) => path), report.discarded]).toEqual([['answer', 'seen'], ['node_modules/a']]);
  expect(shell(project.root, 'cat seen')).toBe('');
});
