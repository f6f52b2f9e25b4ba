import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { checkout, otherNodes, requireTool, run, start, temporaryFolder } from './support/index.ts';

const INSTALL_TIMEOUT_MS = 600_000;
const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));

// `npm test` hands down its own settings, such as the checkout as the project folder.
const env = { npm_config_local_prefix: undefined, npm_config_loglevel: undefined };

async function succeed(cwd, ...command) {
  const finished = await run(command, { cwd, env });
  expect(finished.code, `${command.join(' ')}\n${finished.stdout}${finished.stderr}`).toBe(0);
  return finished;
}

const npm = (cwd, ...args) => succeed(cwd, 'npm', ...args, '--prefer-offline', '--no-audit', '--no-fund');

/** A repository of the working tree, so that uncommitted work is tested and the checkout's dist/ is left alone. */
async function snapshot() {
  const folder = temporaryFolder();
  const git = requireTool('git');
  const { stdout } = await succeed(checkout, git, 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const path of stdout.split('\0')) {
    if (path && existsSync(join(checkout, path))) cpSync(join(checkout, path), join(folder, path));
  }
  await succeed(folder, git, 'init', '-q');
  await succeed(folder, git, 'add', '-A');
  await succeed(folder, git, '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Snapshot');
  return folder;
}

const sources = {
  'npm pack': async (repository) => {
    await npm(repository, 'ci');
    await npm(repository, 'pack');
    return join(repository, `vacant-network-${version}.tgz`);
  },
  'a git URL': async (repository) => `git+${pathToFileURL(repository)}`,
};

test('the lockfile names no registry', () => {
  expect(readFileSync(join(checkout, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});

describe.each(Object.keys(sources))('installed from %s', (source) => {
  const project = temporaryFolder();
  const vacant = join(project, 'node_modules/.bin/vacant');
  const installed = join(project, 'node_modules/vacant-network');
  let installation = { stderr: '' };

  beforeAll(async () => {
    writeFileSync(join(project, 'package.json'), '{"type":"module"}');
    installation = await npm(project, 'install', await sources[source](await snapshot()));
  }, INSTALL_TIMEOUT_MS);

  test('it is quiet, and brings the built package with its licences', () => {
    expect(installation.stderr).not.toMatch(/EBADENGINE|deprecated/);
    expect(readdirSync(installed)).toEqual(expect.arrayContaining(['LICENSE', 'bin', 'dist']));
    expect(readdirSync(installed)).not.toContain('src');
    expect(existsSync(join(project, 'node_modules/effect'))).toBe(false);
    expect(readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^effect \d/m);
  });

  test('the command runs', async () => {
    expect(await succeed(project, vacant, '--version')).toMatchObject({ stdout: `${version}\n`, stderr: '' });
  });

  test('a demo runs, and its log verifies', async () => {
    const { log, metrics } = (await succeed(project, vacant, 'demo', 'adversarial')).json();
    expect(metrics.non_ring_outrank_ring).toBe(true);
    expect((await succeed(project, vacant, 'verify', log.path)).json().root).toBe(log.root);
  });

  test('the dashboard serves its page and reads in its threads', async () => {
    const server = start([vacant, 'dashboard', '--port', '0'], { cwd: project });
    const [origin] = await server.waitFor(/http:[^#]+(?=#)/);
    const [script] = (await (await fetch(origin)).text()).match(/index-[\w-]+\.js/);
    expect((await fetch(origin + script)).status).toBe(200);
    expect(await (await fetch(`${origin}api/catalogue`)).text()).toContain('law_firm');
    server.child.kill();
    await server.finished;
  });

  test('the command runs on other Node versions', async () => {
    for (const node of otherNodes()) {
      expect(await succeed(project, node, vacant, '--version')).toMatchObject({ stdout: `${version}\n`, stderr: '' });
    }
  });

  test('the library imports, with types', async () => {
    writeFileSync(
      join(project, 'use.ts'),
      `import { measure, planRun, VacantError } from 'vacant-network';
       import * as testing from 'vacant-network/testing';
       const error = new VacantError('code', 'message', 'usage');
       // @ts-expect-error Accepted only if the types are lost.
       error.kind satisfies number;
       console.log(error.kind, Object.keys(testing).length > 0, measure(planRun('law_firm')).n_calls);`,
    );
    // Without skipLibCheck, so that a declaration that names a bundled package is an error.
    const types = ['--typeRoots', join(checkout, 'node_modules/@types'), '--types', 'node'];
    await succeed(
      project,
      join(checkout, 'node_modules/.bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      ...types,
      'use.ts',
    );
    expect((await succeed(project, process.execPath, 'use.js')).stdout).toBe('usage true 30\n');
  });
});
