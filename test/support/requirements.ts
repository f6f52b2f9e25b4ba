import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { TestRunner } from 'vitest';
import { checkout } from './paths.ts';

// Each of these is called inside a test, which it ends as skipped when the thing is absent.

function skip(reason: string): never {
  const test = TestRunner.getCurrentTest();
  if (!test) throw new Error(`${reason}. Ask for it inside a test, so that the test can be skipped.`);
  console.warn(`Skipped: ${reason}`);
  return test.context.skip(reason);
}

function missing(reason: string): never {
  if (process.env.CI === 'true') throw new Error(`${reason}; .ci/run must provide it.`);
  return skip(reason);
}

/** The path of a file in the `shared` folder beside the checkout, such as `vectors/x.json`. */
export function sharedFile(path: string): string {
  const shared = join(checkout, '../shared');
  return existsSync(shared) ? join(shared, path) : skip(`../shared is absent, and with it ${path}`);
}

/** The path of a program on PATH. Under CI=true its absence fails the test. */
export function requireTool(name: string): string {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  return candidates.find(existsSync) ?? missing(`${name} is not installed`);
}

/** The other Node binaries to compare with this one. Under CI=true their absence fails the test. */
export function otherNodes(): string[] {
  return process.env.VACANT_TEST_NODES?.split(':') ?? missing('VACANT_TEST_NODES names no other Node binaries');
}
