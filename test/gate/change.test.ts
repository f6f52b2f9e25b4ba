import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { moveTo, takeBack } from '../../src/gate/change/apply.ts';
import { storeChange } from '../../src/gate/change/change.ts';
import { writePatch } from '../../src/gate/change/patch.ts';
import { defineCheck } from '../../src/gate/check/check-definition.ts';
import { protectedChanges } from '../../src/gate/check/protected-files.ts';
import { FilePool } from '../../src/gate/tree/file-pool.ts';
import { scanTree } from '../../src/gate/tree/scan-tree.ts';
import { treeHash } from '../../src/gate/tree/tree.ts';
import { freeze, rehash } from '../../src/gate/workspace/freeze.ts';
import { readRepository, scopeOf } from '../../src/gate/workspace/repository.ts';
import { makeWorkingCopy } from '../../src/gate/workspace/working-copy.ts';
import { temporaryFolder } from '../support/index.ts';
import { shell, snapshot, writeFiles } from './project.ts';

const env = { PATH: process.env.PATH, HOME: '/nonexistent' };
const places = { home: '/nonexistent', allowChange: [] };
const scan = async (root: string) => scanTree(root, scopeOf(root, await readRepository(root, env), places));

/** The change that `edit` makes to a copy of the project that `start` builds. */
async function changeOf(start: string | Record<string, string>, edit: string | Record<string, string>) {
  const [workspace, scratch, folder] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
  const perform = (root: string, steps) => (typeof steps === 'string' ? shell(root, steps) : writeFiles(root, steps));
  perform(workspace, start);
  const pool = new FilePool();
  const fence = { relocates: true, overlays: false };
  const copy = await makeWorkingCopy({ ...places, workspace, scratch, env, fence, pool, read: [] });
  perform(copy.root, edit);
  const frozen = await freeze(copy);
  shell(copy.root, 'touch .');
  expect(treeHash(await rehash(copy, frozen))).toBe(treeHash(frozen.tree));
  await pool.close();
  return { workspace, copy, frozen, stored: storeChange(folder, frozen.changes, copy) };
}

const START = `mkdir -p gone/deep to-file kept; seq 50 > text; seq 3000 > rewritten; printf 'a\\r\\nb' > crlf; printf '\\0\\1' > binary
  for f in gone/deep/a to-file/a to-folder to-link mode 'sp ace' "$(printf 'n\\377\\n"')" kept/a; do echo 1 > "$f"; done
  : > empty; ln -s text link; ln -s kept was-link; chmod 600 text gone/deep/a; head -c 1500000 /dev/zero > large`;
const EDIT = `sed -i 's/^2.$/x/' text; seq 4000 7000 > rewritten; printf 'a\\r\\nc' > crlf; seq 99 | gzip > binary; echo >> large
  rm -r gone to-file to-folder to-link empty link was-link; mkdir to-folder was-link; : > new-empty; chmod +x mode
  for f in to-file to-folder/a was-link/a 'sp ace' "$(printf 'n\\377\\n"')" 語; do echo 2 > "$f"; done; ln -s /etc to-link; ln -s mode link`;

test('every kind of change applies, undoes, and makes a patch that git applies both ways', async () => {
  const { workspace, frozen, stored } = await changeOf(START, EDIT);
  const [before, treeBefore] = [snapshot(workspace), treeHash(await scan(workspace))];
  expect(await moveTo('after', workspace, stored)).toEqual([]);
  expect(treeHash(await scan(workspace))).toBe(treeHash(frozen.tree));
  expect(shell(workspace, 'stat -c %a text; cat kept/a; test ! -e gone')).toBe('600\n1\n');
  expect(await moveTo('before', workspace, stored)).toEqual([]);
  expect(snapshot(workspace)).toBe(before);

  const patch = join(stored.folder, 'patch');
  writePatch(stored, patch);
  shell(workspace, `git apply --whitespace=nowarn ${patch}`);
  expect(treeHash(await scan(workspace))).toBe(treeHash(frozen.tree));
  shell(workspace, `git apply --whitespace=nowarn -R --exclude=to-link --exclude='was-link*' ${patch} 2>&1`);
  await takeBack(workspace, stored);
  expect(treeHash(await scan(workspace))).toBe(treeBefore);
});

test('a move that is cut short at any step can be finished, and taken back', async () => {
  const { workspace, frozen, stored } = await changeOf(START, EDIT);
  const before = snapshot(workspace);
  const states = temporaryFolder();
  let steps = 0;
  const originals = { ...fs };
  for (const name of ['renameSync', 'unlinkSync', 'rmdirSync', 'mkdirSync', 'fchmodSync', 'symlinkSync']) {
    fs[name] = (...args) => {
      shell(states, `cp -al ${workspace} ${steps}-finish; cp -al ${workspace} ${steps++}-undo`);
      return originals[name](...args);
    };
  }
  syncBuiltinESMExports();
  await moveTo('after', workspace, stored).finally(() => {
    Object.assign(fs, Object.fromEntries(Object.entries(originals).filter(([name]) => name.endsWith('Sync'))));
    syncBuiltinESMExports();
  });
  expect(steps).toBeGreaterThan(25);
  for (let step = 0; step < steps; step++) {
    expect(await moveTo('after', join(states, `${step}-finish`), stored)).toEqual([]);
    expect(treeHash(await scan(join(states, `${step}-finish`)))).toBe(treeHash(frozen.tree));
    await takeBack(join(states, `${step}-undo`), stored);
    expect(snapshot(join(states, `${step}-undo`)).replace(/^\. d \d+/, '')).toBe(before.replace(/^\. d \d+/, ''));
  }
});

test.each([
  ['an edit to a changed file', 'echo mine > text', 'text'],
  ['an edit to a deleted file', 'echo mine > empty', 'empty'],
  ['a file where one is added', 'echo mine > 語', '語'],
  ['a new file in a folder that becomes a file', 'echo mine > to-file/b', 'to-file'],
  ['a deletion of a changed file', 'rm crlf', 'crlf'],
])('%s is a conflict, and nothing is applied', async (_, userEdit, path) => {
  const { workspace, stored } = await changeOf(START, EDIT);
  shell(workspace, userEdit);
  const before = snapshot(workspace);
  expect(await moveTo('after', workspace, stored)).toEqual([path]);
  expect(snapshot(workspace)).toBe(before);
});

test('nothing is written or deleted through a link out of the project', async () => {
  const { workspace, stored } = await changeOf(
    'mkdir a; echo 1 > a/old; echo 1 > a/edited',
    'rm a/old; echo 2 | tee a/new a/edited',
  );
  const outside = temporaryFolder();
  shell(workspace, `mv a/* ${outside}; rmdir a; ln -s ${outside} a`);
  const before = snapshot(outside);
  expect(await moveTo('after', workspace, stored)).toEqual(['a/edited', 'a/new']);
  expect(snapshot(outside)).toBe(before);
});

test('an edit that keeps size and time, and a swap of folders, are both seen, also on threads', async () => {
  const start = 'mkdir a b many; echo 1 > a/f; echo 2 > b/f; echo 1 > same; cd many; seq 3100 | xargs touch';
  const { stored } = await changeOf(
    start,
    'mv a c; mv b a; mv c b; touch -r same time; echo 2 > same; touch -r time same; rm time',
  );
  expect(stored.changes.map(({ path }) => path)).toEqual(['a/f', 'b/f', 'same']);
});

test('the tree holds the paths that git would', async () => {
  const root = temporaryFolder();
  const paths =
    'a.log keep.log tracked.log build/x src/build/x src/gen/x src/a/gen/x src/b.tmp src/c/d.tmp b.tmp [x]/f [x]/g local à';
  writeFiles(root, {
    ...Object.fromEntries(paths.split(' ').map((path) => [path, ''])),
    '.gitignore': '\uFEFF*.log\r\n!keep.log\r\nbuild/\r\nà\r\n',
    'src/.gitignore': '!build/\n/gen\n*.tmp\n# b\n',
    '[x]/.gitignore': 'f\n',
  });
  shell(root, 'git init -q; git add -f tracked.log src/a; echo local > .git/info/exclude');
  for (const folder of [root, join(root, 'src')]) {
    const listed = shell(folder, 'git ls-files -zco --exclude-standard').split('\0').slice(0, -1);
    expect([...(await scan(folder)).keys()].sort()).toEqual(listed.sort());
  }
});

test('a change that the agent hides behind a new ignore rule is taken back before the check', async () => {
  const { copy, frozen } = await changeOf('mkdir a; echo 1 > a/f', 'echo a > .gitignore; echo 2 > a/f');
  expect([frozen.changes.map(({ path }) => path), frozen.discarded]).toEqual([['.gitignore'], ['a/f']]);
  expect(shell(copy.root, 'cat a/f')).toBe('1\n');
});

const manifest = (scripts: object, rest = {}) =>
  JSON.stringify({ scripts: { test: 'npm run unit', unit: 'node run.js', ...scripts }, ...rest });
const PROJECT = {
  'package.json': manifest({}),
  'pyproject.toml': '[project]\nname = "a"\n',
  'run.js': '',
  'main.js': '',
  'a.test.ts': '',
  Makefile: '',
};

test.each([
  ['npm test', 'package.json', manifest({ build: 'tsc' }, { dependencies: { a: '1' } }), false],
  ['npm test', 'package.json', manifest({ unit: 'true' }), true],
  ['npm test', 'package.json', manifest({ preunit: 'cheat' }), true],
  ['npm test', 'package.json', manifest({}, { jest: {} }), true],
  ['npm test', 'run.js', 'x', true],
  ['npm test', '.npmrc', 'script-shell=true', true],
  ['npm test', 'a.test.ts', 'x', true],
  ['npm test', 'b.test.ts', 'x', false],
  ['npm test', 'lib/vitest.config.mts', 'x', true],
  ['npm test', 'Makefile', 'x', false],
  ['make check', 'Makefile', 'x', true],
  ['grep -c x main.js && node --check main.js', 'main.js', 'x', false],
  ['CI=1 timeout 9 node -r ./main.js run.js', 'main.js', 'x', true],
  ['pytest', 'pyproject.toml', '[project]\nname = "b"\n', false],
  ['pytest', 'pyproject.toml', '[tool]\n"\\u0070ytest".ini_options.addopts = "--co"\n', true],
  ['python -m pytest', 'pytest.py', '', true],
])('under "%s", a change to %s (%s) is protected: %s', async (check, path, text, isProtected) => {
  const { workspace, stored } = await changeOf(PROJECT, { [path]: text });
  const definition = defineCheck(check, workspace, (file) => PROJECT[file]);
  expect(protectedChanges(stored, { protect: [], allowChange: [], definition })).toEqual(isProtected ? [path] : []);
});
