import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { architectureFaults } from './support/architecture-faults.ts';
import { checkout } from './support/paths.ts';

test('src keeps the import table and the bans', () => {
  const src = join(checkout, 'src');
  const paths = readdirSync(src, { recursive: true, encoding: 'utf8' }).filter((path) => /(?<!\.d)\.tsx?$/.test(path));
  expect(paths).toContain('cli/main.ts');
  expect(paths.flatMap((path) => architectureFaults(path, readFileSync(join(src, path), 'utf8')))).toEqual([]);
});

test.each([
  ['log/a.ts', "import type { A } from '../engine/a.ts';", 'log may not import engine'],
  ['store/deep/a.ts', "export * from '../../scenarios/a.ts';", 'store may not import scenarios'],
  ['net/a.ts', "await import('../lab/a.ts');", 'net may not import lab'],
  ['net/a.ts', "type A = import('../lab/a.ts').A;", 'net may not import lab'],
  ['testing/a.ts', "import '../store/a.ts';", 'testing may not import store'],
  ['lab/a.ts', "import '../index.ts';", 'lab may not import .'],
  ['index.ts', "import './cli/main.ts';", 'may not import cli'],
  ['utils/a.ts', '', 'not in the import table'],
  ['log/a.ts', "import 'node:fs';", 'node:fs'],
  ['engine/a.ts', "import 'effect/Effect';", 'effect/Effect'],
  ['engine/a.ts', '\nDate.now();', ':2: Date'],
  ['engine/a.ts', 'const a = { performance };', 'performance'],
  ['log/a.ts', 'const a = (crypto) => crypto.sign(); crypto.randomUUID();', 'crypto'],
  ['scenarios/a.ts', 'Math.random();', 'Math.random'],
  ['projections/a.ts', 'Math.pow(a, b);', 'Math.pow'],
  ['projections/a.ts', "Math['log'](a);", 'Math.log'],
  ['projections/a.ts', 'const { exp } = Math;', 'Math.*'],
  ['projections/a.ts', 'a ** b;', '**'],
  ['projections/a.ts', 'a **= b;', '**'],
  ['projections/a.ts', 'a.localeCompare(b);', 'locale'],
  ['store/a.ts', 'process.env.HOME;', 'process.env'],
  ['store/a.ts', 'const { pid, env } = process;', 'process.env'],
  ['store/a.ts', "import { env } from 'node:process';", 'node:process'],
  ['net/a.ts', 'globalThis.process.stdout.write(a);', 'process.stdout'],
  ['gate/a.ts', 'process.exitCode = 1;', 'process.exitCode'],
  ['dashboard/ui/a.tsx', 'console.log(<p />);', 'console.log'],
])('%s is caught with %s', (path, source, fault) => {
  expect(architectureFaults(path, source)).toEqual([expect.stringContaining(fault)]);
});

test.each([
  ['gate/a.ts', "import '../log/a.ts'; import 'node:fs'; process.kill(process.pid); Date.now() ** 2;"],
  ['engine/a.ts', "/** Math.pow */ const a = { process: 'Date.now()' }; a.process; Math.sqrt(Math.PI);"],
  ['log/a.ts', 'function a({ b: [crypto = 1] }) { const { process } = crypto; return process; }'],
  ['cli/a.ts', "import '../index.ts'; process.stdout.write(process.env.HOME);"],
])('%s may say %s', (path, source) => {
  expect(architectureFaults(path, source)).toEqual([]);
});
