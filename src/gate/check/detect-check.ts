import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** The parsed package.json, or an empty object if it is not one. */
export function parseManifest(text: string | undefined): Record<string, Record<string, unknown> | undefined> {
  try {
    return Object(JSON.parse(text?.replace(/^\uFEFF/, '') ?? '{}'));
  } catch {
    return {};
  }
}

/** The command that runs a project's tests, going by the files at its root. */
export function detectCheck(workspace: string): string | undefined {
  const has = (...names: string[]): boolean => names.some((name) => existsSync(join(workspace, name)));
  const kindOf = (name: string) => statSync(join(workspace, name), { throwIfNoEntry: false });
  const text = (name: string): string => (kindOf(name)?.isFile() ? readFileSync(join(workspace, name), 'utf8') : '');
  const holds = (folder: string, pattern: RegExp): boolean =>
    kindOf(folder)?.isDirectory() === true && readdirSync(join(workspace, folder)).some((name) => pattern.test(name));

  const script = parseManifest(text('package.json')).scripts?.test;
  if (typeof script === 'string' && !script.includes('no test specified')) {
    if (has('pnpm-lock.yaml')) return 'pnpm test';
    if (has('bun.lock', 'bun.lockb')) return 'bun run test';
    return has('yarn.lock') ? 'yarn test' : 'npm test';
  }
  // Without the flags, Cargo stops counting at the first failing target and Go counts nothing.
  if (has('Cargo.toml')) return 'cargo test --no-fail-fast';
  if (has('go.mod')) return 'go test -v ./...';
  const namesPytest = ['pyproject.toml', 'setup.cfg', 'tox.ini'].some((name) => text(name).includes('pytest'));
  const hasPythonTests = ['.', 'tests', 'test'].some((folder) =>
    holds(folder, /^test_.*\.py$|_test\.py$|^conftest\.py$/),
  );
  if (namesPytest || hasPythonTests || has('pytest.ini')) {
    const environment = ['.venv', 'venv'].find((folder) => has(`${folder}/bin/python`));
    return `${environment ? `${environment}/bin/python` : 'python3'} -m pytest -q`;
  }
  if (has('.rspec')) return has('Gemfile') ? 'bundle exec rspec' : 'rspec';
  if (has('pom.xml')) return 'mvn --offline test';
  if (has('gradlew')) return './gradlew --offline test';
  const target = /^(test|check)\s*:(?!=)/m.exec(text('GNUmakefile') || text('Makefile') || text('makefile'));
  return target ? `make ${target[1]}` : undefined;
}
