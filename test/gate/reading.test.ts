import { expect, test } from 'vitest';
import { detectCheck } from '../../src/gate/check/detect-check.ts';
import { TestCounter } from '../../src/gate/check/test-counts.ts';
import { readDocumentedHook } from '../../src/gate/hooks/agent-event.ts';
import { explainCalls } from '../../src/gate/hooks/explain-calls.ts';
import { temporaryFolder } from '../support/index.ts';
import { writeFiles } from './project.ts';

test.each([
  ['ℹ tests 5\nℹ pass 3\nℹ skipped 1\nℹ todo 1', 5, 2],
  [' Test Files  1 failed (1)\n\x1b[2m      Tests \x1b[22m \x1b[31m1 failed\x1b[39m | 2 passed | 1 skipped (4)', 4, 1],
  ['Test Suites: 1 passed, 1 total\nTests:       1 skipped, 2 passed, 3 total', 3, 1],
  ['No test files found, exiting with code 0', 0, 0],
  ['  2 passing (9ms)\n  1 pending\n  1 failing', 4, 1],
  ['==== 1 failed, 2 passed, 1 skipped, 1 xfailed, 3 warnings in 0.12s ====', 5, 2],
  ['2 passed, 1 deselected in 65.01s (0:01:05)', 2, 0],
  ['!!!!! Interrupted: 1 error during collection !!!!!\n1 error in 0.05s', 0, null],
  ['Ran 3 tests in 0.001s\n\nOK (skipped=2)', 3, 2],
  ['test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured\ntest result: ok. 0 passed; 0 failed; 0 ignored', 3, 1],
  ['--- PASS: TestA (0.00s)\n--- SKIP: TestB (0.00s)\nok  \tm\t0.1s\n?   \tm/b\t[no test files]', 2, 1],
  ['ok  \tm\t0.1s\n?   \tm/b\t[no test files]', null, null],
  ['?   \tm\t[no test files]', 0, 0],
  [
    '[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 1 s\n[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 1',
    2,
    1,
  ],
  ['4 examples, 1 failure, 2 pending', 4, 2],
  ['3 files formatted in 0.2s\n120 modules transformed in 1.5s', null, null],
  [`${'1 a '.repeat(70)}!`, null, null],
])('%j counts %s tests and %s skipped', (output, tests, skipped) => {
  const counter = new TestCounter();
  for (const line of output.split('\n')) counter.read(line);
  expect(counter.counts()).toEqual({ tests, skipped });
});

test.each([
  [{ 'package.json': '\uFEFF{"scripts":{"test":"vitest"}}', 'pnpm-lock.yaml': '' }, 'pnpm test'],
  [{ 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\""}}' }, undefined],
  [{ 'package.json': '{', 'tests/test_a.py': '', '.venv/bin/python': '' }, '.venv/bin/python -m pytest -q'],
  [{ Makefile: 'all:\r\ncheck: all\r\n' }, 'make check'],
])('%j is checked by %s', (files, check) => {
  const root = temporaryFolder();
  writeFiles(root, files);
  expect(detectCheck(root)).toBe(check);
});

const hook = (event: string, rest = {}) => ({ kind: 'hook', body: { event, ...rest } });
const call = (
  request_digest: string,
  answered: (string | null)[] = [],
  issued: (string | null)[] = [],
  outcome = 'answered',
) => ({
  ...{ kind: 'call', request_digest, outcome },
  answers: answered.map((id) => ({ id, name: 'shell' })),
  issued: issued.map((id) => ({ id, name: 'shell', arguments: { a: 1 } })),
});
const opening = [hook('prompt'), call('1', [], ['x'])];
const unnamed = [hook('prompt'), call('1', [], [null])];

test.each([
  ['a reported tool', [...opening, hook('tool', { id: 'x' }), call('2', ['x'])], ['prompt', 'tool']],
  ['an unreported tool', [...opening, call('2', ['x'])], ['prompt', null]],
  ['an invented id', [...opening, hook('tool', { id: 'y' }), call('2', ['y'])], ['prompt', null]],
  [
    'a stray call among events',
    [...opening, hook('tool', { id: 'x' }), call('s'), call('2', ['x'])],
    ['prompt', null, 'tool'],
  ],
  [
    'a second use',
    [...opening, hook('tool', { id: 'x' }), hook('tool', { id: 'x' }), call('2', ['x']), call('3', ['x'])],
    ['prompt', 'tool', null],
  ],
  ['a retry', [hook('prompt'), call('1', [], [], 'rejected'), call('1'), call('1')], ['prompt', 'retry', null]],
  ['the retry of a stray', [call('1', [], [], 'rejected'), call('1')], [null, null]],
  ['a late prompt', [call('1'), hook('prompt')], [null]],
  ['no id', [...unnamed, hook('tool', { name: 'shell', arguments: { a: 1 } }), call('2', [null])], ['prompt', 'tool']],
  [
    'other arguments',
    [...unnamed, hook('tool', { name: 'shell', arguments: { a: 2 } }), call('2', [null])],
    ['prompt', null],
  ],
])('calls are explained by identity: %s', (_, records, explained) => {
  expect(explainCalls(records as never, readDocumentedHook).map(({ explained_by }) => explained_by)).toEqual(explained);
});
