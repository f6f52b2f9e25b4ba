import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml } from 'smol-toml';
import { contentOf, type PathChange, type StoredChange } from '../change/change.ts';
import { nameOf, pathText } from '../tree/byte-path.ts';
import { patterns } from '../tree/ignore-rules.ts';
import { hasContent, type Item } from '../tree/tree.ts';
import type { CheckDefinition } from './check-definition.ts';
import { parseManifest } from './detect-check.ts';

export interface Protection {
  /** Patterns in the syntax of `.gitignore`. `allowChange` outranks everything. */
  protect: readonly string[];
  allowChange: readonly string[];
  definition: CheckDefinition;
}

const words = (text: string): string[] => text.trim().split(/\s+/);

/** May be added, but not changed or removed. */
const TESTS = patterns(
  words(`
    test/ tests/ Tests/ *.Tests/ __tests__/ spec/ e2e/ testdata/ __snapshots__/ __fixtures__/
    *.test.* *.spec.* *.test-d.* *_test.* *-test.* *_tests.* *_spec.* test_* test-* test.* tests.* *.snap *.bats *.feature
    *Test.java *Tests.java *Test.kt *Test.scala *Spec.scala *Test.php *Test.cs *Tests.cs *Tests.swift
  `),
);

/** Runners find these by themselves, so a new one is as good as an edit. */
const RUNNER_SETTINGS = patterns(
  words(`
    conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini noxfile.py .coveragerc
    sitecustomize.py usercustomize.py /pytest /pytest.* /_pytest /unittest /unittest.* entry_points.txt
    vitest.config.* vitest.workspace.* vitest.projects.* vitest.setup.* jest.config.* jest.setup.* setupTests.* __mocks__
    .mocharc* ava.config.* .taprc karma.conf.* playwright.config.* cypress.config.* .c8rc* .nycrc* bunfig.toml
    .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs .pnp.cjs node_modules site-packages
    .cargo nextest.toml .rspec spec_helper.rb phpunit.xml* .mvn *.runsettings
  `),
  true,
);

/** The files that define a check which uses the program. */
const RECIPES: Record<string, RegExp> = {
  make: /^(?:GNUmakefile|[Mm]akefile|.*\.mk)$/,
  just: /^\.?justfile$/i,
  task: /^Taskfile\./i,
  rake: /^Rakefile$/,
};

type Extract = (text: string | undefined, definition: CheckDefinition) => unknown;

/** Files that hold the runner's settings among others. Only that part is protected. */
const SHARED_FILES: readonly (readonly [RegExp, Extract])[] = [
  [/^package\.json$/, testPartOfPackage],
  [/^pyproject\.toml$/, (text) => pick(tomlOf(text).tool, ['pytest', 'tox', 'coverage'])],
  [/^Cargo\.toml$/, (text) => text?.match(/^\s*(?:harness|test|doctest|autotests)\s*=.*/gm) ?? null],
  [
    /^setup\.cfg$/,
    (text) =>
      text
        ?.split(/^(?=\[)/m)
        .filter((section) => /^\[(?:tool:)?pytest/.test(section))
        .join('')
        .trim() ?? '',
  ],
  [/^vite\.config\./, (text, { words }) => (words.has('vitest') || /\btest\s*:/.test(text ?? '') ? text : undefined)],
];

function pick(table: unknown, keys: readonly string[]): object {
  return Object.fromEntries(Object.entries(Object(table)).filter(([key]) => keys.includes(key)));
}

function tomlOf(text: string | undefined): { tool?: unknown } {
  try {
    return parseToml(text ?? '');
  } catch {
    // Another parser may read it, so all of it counts.
    return { tool: { pytest: text } };
  }
}

function testPartOfPackage(text: string | undefined, { scripts }: CheckDefinition): unknown {
  const manifest = parseManifest(text);
  const names = [...scripts].flatMap((name) => [name, `pre${name}`, `post${name}`]);
  return [pick(manifest.scripts, names), pick(manifest, ['jest', 'mocha', 'ava', 'tap', 'vitest', 'c8', 'nyc'])];
}

/** The protected paths that a change touches. */
export function protectedChanges(stored: StoredChange, { protect, allowChange, definition }: Protection): string[] {
  const [added, allowed] = [patterns(protect), patterns(allowChange)];
  const recipes = Object.entries(RECIPES).filter(([program]) => definition.words.has(program));
  const textOf = (item: Item | null): string | undefined =>
    hasContent(item) ? contentOf(stored, item)?.toString() : undefined;

  function isProtected({ path: bytes, before, after }: PathChange): boolean {
    const path = pathText(bytes);
    const name = nameOf(path);
    if ((!hasContent(before) && !hasContent(after)) || allowed.ignores(path)) return false;
    if (added.ignores(path) || definition.files.has(path) || RUNNER_SETTINGS.ignores(path)) return true;
    if ((hasContent(before) && TESTS.ignores(path)) || recipes.some(([, file]) => file.test(name))) return true;
    const extract = SHARED_FILES.find(([file]) => file.test(name))?.[1];
    if (extract === undefined) return false;
    // The settings behind a link are in some other file.
    if (after?.kind === 'link') return true;
    return !isDeepStrictEqual(extract(textOf(before), definition), extract(textOf(after), definition));
  }
  return stored.changes.filter(isProtected).map(({ path }) => pathText(path));
}
