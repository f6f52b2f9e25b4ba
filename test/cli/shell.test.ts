import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { checkout, onTerminal, requireTool, run, runVacant, shellWords, start } from '../support/index.ts';

const outdir = join(checkout, '.cache/shell-fixture');
const fixture = (...args) => [process.execPath, join(outdir, 'main.js'), ...args];
const cli = (...args) => run(fixture(...args));
const piped = (command, tail) => run(['bash', '-o', 'pipefail', '-c', `${shellWords(command)} ${tail}`]);
const screen = async (args, env = { NO_COLOR: '1' }) =>
  (await run(onTerminal(fixture(...args)), { env })).stdout.replaceAll('\r\n', '\n');

beforeAll(() => bundle({ main: 'test/cli/fixtures/main.ts' }, outdir));

describe('arguments', () => {
  test('defaults', async () => {
    expect((await cli('greet', 'ada')).json()).toEqual({ name: 'ada', seed: 42, set: [], noLog: false });
  });

  test('both spellings, repeats and negative numbers', async () => {
    const { json } = await cli(...'greet --seed=-7 ada --floor -0.5 --set a=1 --set=b=-2 --sign seals'.split(' '));
    expect(json()).toMatchObject({ seed: -7, floor: -0.5, set: ['a=1', 'b=-2'], sign: 'seals' });
  });

  test('a toggle does not swallow the next word', async () => {
    expect((await cli('greet', '--no-log', 'no', '--json', '1')).json()).toMatchObject({
      name: 'no',
      times: 1,
      noLog: true,
    });
  });

  test('nested commands, and words after -- untouched', async () => {
    const rest = ['sh', '--help', '--', '', '--json', 'a b', '-x=1'];
    expect((await cli('registry', 'serve', '--check', 'x', '--', ...rest)).json()).toEqual({ check: 'x', rest });
    expect((await cli('--json', 'greet', 'twice', '--check=y')).json()).toEqual({ check: 'y', rest: [] });
    expect((await cli('greet', '--', '--odd')).json().name).toBe('--odd');
  });

  test.each([
    ['gret', /Unknown command "gret". Did you mean "greet"\?/],
    ['registry srve', /Did you mean "serve"\? See "vacant registry --help"/],
    ['--verison', /Did you mean "--version"\?/],
    ['greet ada --sed 1', /Unknown flag "--sed". Did you mean "--seed"\?/],
    ['greet', /Missing required argument: name/],
    ['greet ada 1 extra', /"extra"/],
    ['greet ada 0', /<times>.*at least 1/],
    ['greet ada --seed', /Missing value for flag --seed/],
    ['greet ada --seed=', /--seed/],
    ['greet ada --seed 1.5', /--seed: "1.5"/],
    ['greet ada --seed 9007199254740993', /--seed/],
    ['greet ada --seed 1 --seed 2', /--seed.*at most 1/],
    ['greet ada --floor 2', /--floor.*-1 to 1/],
    ['greet ada --floor NaN', /--floor/],
    ['greet ada --floor 0,5', /--floor/],
    ['greet ada --sign all', /"each" \| "seals"/],
    ['registry serve', /Missing required flag: --check/],
  ])('%s is bad usage, told in one line', async (words, message) => {
    const { code, stdout, stderr } = await cli(...words.split(' '));
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(message);
    expect(stderr).toMatch(/^error: [^\n]*\n$/);
    expect(stderr).not.toContain('\\n');
  });
});

describe('help', () => {
  test('lists every command under its heading without loading one', async () => {
    const { code, stdout, stderr } = await cli('--help');
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toMatch(/Parsing\n {2}greet +Echo the parsed values\n[\s\S]*unloadable +Throws[\s\S]*Output\n/);
    expect(stdout).not.toContain('Unused');
    expect((await cli('unloadable')).stderr).toContain('was loaded');
  });

  test.each(['greet --help', 'help greet', 'greet -h'])('%s describes the command', async (words) => {
    const { code, stdout } = await cli(...words.split(' '));
    expect(code).toBe(0);
    expect(stdout).toMatch(/More words[\s\S]*--seed.*42[\s\S]*--set name=value[\s\S]*--json[\s\S]*vacant greet ada/);
  });

  test('a missing command lists the choices on stderr', async () => {
    const { code, stdout, stderr } = await cli('registry');
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toContain('registry serve');
    expect(stderr).not.toContain('greet');
  });

  test('the built command knows its version, and every command that it lists has help', async () => {
    const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
    expect(await runVacant(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n`, stderr: '' });
    for (const [, name] of (await runVacant(['--help'])).stdout.matchAll(/^ {2}(\S.*?) {2}/gm)) {
      expect(await runVacant([...name.split(' '), '--help']), name).toMatchObject({ code: 0, stderr: '' });
    }
  });
});

describe('errors', () => {
  test.each([
    ['usage', 2, 'No "a\\nb\\u001b[2J" here.'],
    ['failure', 1, 'No "a\\nb\\u001b[2J" here.'],
    ['system', 1, "ENOENT: no such file or directory, open 'absent'"],
    ['clean-up', 1, 'Could not close.'],
  ])('%s gives one line after the clean-up', async (how, code, message) => {
    expect(await cli('fail', how)).toMatchObject({ code, stdout: '', stderr: `cleaned\nerror: ${message}\n` });
  });

  test('a bug keeps its stack', async () => {
    expect(await cli('fail', 'bug')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/TypeError: a bug\n +at /),
    });
  });
});

describe('pipes', () => {
  test('warnings and logging go to stderr, and no progress bar', async () => {
    const { json, stderr } = await cli('scores', '--slow');
    expect(json().rows[1][0]).toBe('a\x1b[2J\u009b');
    expect(stderr).toBe('warning: few reviews\na library speaks\n');
  });

  test('head -1 stops a synchronous loop quietly, through its finally block', async () => {
    const { code, stdout, stderr, cwd } = await piped(fixture('tail', '100000000'), '| head -1');
    expect({ code, stdout, stderr }).toEqual({ code: 0, stdout: '{"n":0,"text":"語"}\n', stderr: '' });
    expect(Number(readFileSync(join(cwd, 'written'), 'utf8'))).toBeLessThan(1_000_000);
  });

  test('a failed check stays failed when the reader leaves', async () => {
    expect(await piped(fixture('large', '1000', '--exit', '20'), '| head -c 1')).toMatchObject({
      code: 20,
      stderr: '',
    });
  });

  test('a slow reader of a non-blocking pipe gets every byte', async () => {
    const { code, stdout } = await piped(fixture('tail', '50000', '--non-blocking'), '| (sleep 1; cat)');
    expect(code).toBe(0);
    expect(stdout === Array.from({ length: 50_000 }, (_, n) => `{"n":${n},"text":"語"}\n`).join('')).toBe(true);
  });

  test('600 MB, more than a string can hold, passes through a 64 MB heap', async () => {
    const [node, ...args] = fixture('large', '100000');
    const entry = JSON.stringify({ text: 'x'.repeat(6000), scores: [0.5, null] });
    let bytes = '{"vacants":{},"end":true}'.length;
    for (let index = 0; index < 100_000; index++) bytes += `"v${index}":,`.length + entry.length;
    const { code, stdout } = await piped([node, '--max-old-space-size=64', ...args], '| wc -c');
    expect({ code, bytes: Number(stdout) }).toEqual({ code: 0, bytes });
  });

  test('jq reads a streamed result', async () => {
    expect((await piped(fixture('large', '500'), `| ${requireTool('jq')} '.vacants | length'`)).stdout).toBe('500\n');
  });

  test.runIf(process.platform === 'linux').each(['greet ada', 'tail 1', '--help'])(
    '%s on a full disk fails',
    async (words) => {
      const { code, stderr } = await piped(fixture(...words.split(' ')), '> /dev/full');
      expect(code).toBe(1);
      expect(stderr).toMatch(/^error: The output is incomplete \(ENOSPC[^\n]*\n$/);
    },
  );
});

describe('signals', () => {
  async function stop(how, signal) {
    const { child, waitFor, finished } = start(fixture('hold', how));
    await waitFor(/ready/);
    child.kill(signal);
    return finished;
  }
  const stderr = 'closing second\nclosed first\n';

  test.each([
    ['defer', 'SIGINT'],
    ['defer', 'SIGTERM'],
    ['abort', 'SIGINT'],
  ])('%s: %s cleans up, last first, then ends the process', async (how, signal) => {
    expect(await stop(how, signal)).toMatchObject({ signal, stdout: '"ready"\n', stderr });
  });

  test('a handler that waits for the signal ends in its own way', async () => {
    expect(await stop('graceful', 'SIGTERM')).toMatchObject({ code: 0, stdout: '"ready"\n"stopped"\n', stderr });
  });

  test('Ctrl-C stops a synchronous loop', async () => {
    expect(await stop('spin', 'SIGINT')).toMatchObject({ signal: 'SIGINT' });
  });

  test('a second Ctrl-C ends a stuck clean-up', async () => {
    const { child, waitFor, finished } = start(fixture('hold', 'stuck'));
    for (const pattern of [/ready/, /closing/]) {
      await waitFor(pattern);
      child.kill('SIGINT');
    }
    expect(await finished).toMatchObject({ signal: 'SIGINT', stderr: 'closing second\n' });
  });
});

describe('a terminal', () => {
  test('gets an aligned table of neutralised text', async () => {
    expect((await screen(['scores'])).split('\n').slice(2)).toEqual([
      'Scores',
      'name               score   n',
      '律師事務所         0.500  12',
      'a\\u001b[2J\\u009b  2.0e-5   3',
      'ada                    -   0',
      '',
    ]);
  });

  test('gets the fields of a result that has no rendering', async () => {
    expect(await screen(['greet', 'ada', '--set', 'a=1'])).toBe('name   ada\nseed   42\nset.0  a=1\nnoLog  false\n');
  });

  test('gets colour, and a bar that is erased before the next line', async () => {
    const shown = await screen(['scores', '--slow'], { NO_COLOR: '' });
    expect(shown).toContain('\x1b[32mScores\x1b[0m');
    expect(shown).toContain('75% scoring\x1b[?7h\r\x1b[K\x1b[33mwarning:');
  });

  test('gets indented, harmless JSON with --json', async () => {
    const shown = await screen(['greet', 'a\u009b\u202e', '--json']);
    expect(shown).toContain('{\n  "name": "a\\u009b\\u202e",\n');
    expect(JSON.parse(shown).name).toBe('a\u009b\u202e');
  });
});
