import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { openQueueRunner } from '../../src/lab/queue/queue-runner.ts';
import { requireTool, runVacant, start, vacantCommand } from '../support/index.ts';
import { stallingFolder } from './stalling-scenario.ts';

const FLOORS = ['sweep', 'adversarial', '--vary', 'same_signal_discount_floor=0,0.5', '--seeds', '20'];

function started(command, options) {
  const process = start(command, options);
  onTestFinished(() => process.child.kill('SIGKILL'));
  return process;
}

async function listen(onConnection) {
  const server = createServer(onConnection).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

async function startRedis() {
  const program = requireTool('redis-server');
  const placeholder = await listen();
  const { port } = placeholder.address();
  await once(placeholder.close(), 'close');
  const server = started([program, '--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--requirepass', 'hush']);
  await server.waitFor(/Ready to accept/);
  return { server, url: `redis://:hush@127.0.0.1:${port}/2` };
}

async function startWorker(url, args = [], options = {}) {
  const worker = started(vacantCommand(['worker', '--queue', url, '--workers', '1', ...args]), options);
  await worker.waitFor(/Taking runs/);
  return worker;
}

test('a sweep waits for a worker, and prints what threads would', async () => {
  const { url } = await startRedis();
  const queued = started(vacantCommand([...FLOORS, '--queue', url]));
  await queued.waitFor(/Waiting for a free worker/);
  const worker = await startWorker(url);
  const { code, stdout, stderr } = await queued.finished;
  expect({ code, stdout }).toEqual({ code: 0, stdout: (await runVacant(FLOORS)).stdout });
  expect(stderr).not.toContain('hush');
  worker.child.kill('SIGTERM');
  expect((await worker.finished).json()).toMatchObject({ runs: 40, queue: url.replace(':hush@', '') });
});

test('a worker that is killed with a job in hand changes no number', async () => {
  const { url } = await startRedis();
  const { cwd, path, stalled } = stallingFolder();
  const doomed = await startWorker(url, ['--load', path], { cwd });
  const queued = started(vacantCommand(['sweep', path, '--queue', url]));
  await stalled();
  doomed.child.kill('SIGKILL');
  // Its own copy of the file, in another place, as on another machine.
  await startWorker(url, ['--load', stallingFolder().path]);
  expect(await queued.finished).toMatchObject({ code: 0, stdout: (await runVacant(['sweep', path])).stdout });
});

test('a worker refuses runs of code that it does not have', async () => {
  const { url } = await startRedis();
  await startWorker(url);
  const lacking = await runVacant(['sweep', stallingFolder().path, '--queue', url]);
  expect(lacking).toMatchObject({ code: 1, stderr: expect.stringContaining('Restart the worker with --load FILE') });

  const runner = await openQueueRunner(url, 'another');
  onTestFinished(() => runner.close());
  const result = await runner.run({ scenario: 'adversarial', set: {}, seeds: [1], sources: [] });
  expect(result).toMatchObject({ runs: [], error: { code: 'build_mismatch' } });
});

test('when the server dies, the sweep says so and threads can finish it', async () => {
  const { server, url } = await startRedis();
  const { cwd, path, stalled } = stallingFolder();
  const worker = await startWorker(url, ['--load', path], { cwd });
  const queued = started(vacantCommand(['sweep', path, '--queue', url]));
  await stalled();
  server.child.kill('SIGKILL');
  const failed = await queued.finished;
  expect(failed).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/The queue at .* failed.*run the same command/),
  });
  expect((await runVacant(['sweep', path], { cwd: failed.cwd })).stderr).toMatch(/^Reused [1-7] finished/);
  await worker.waitFor(/Still trying/);
  worker.child.kill('SIGTERM');
  expect(await worker.finished).toMatchObject({ code: 0 });
});

test('a queue that cannot be reached is named with the cause, and without its password', async () => {
  const { server, url } = await startRedis();
  const silent = await listen((socket) => socket.on('error', () => {}).resume());
  onTestFinished(() => void silent.close());
  const failure = async (args, cause) => {
    const { code, stderr } = await runVacant(args);
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringMatching(/^error: Cannot reach the queue at .*\n$/),
    });
    expect(stderr).toMatch(cause);
    expect(stderr).not.toContain('hush');
  };
  await Promise.all([
    failure([...FLOORS, '--queue', url.replace('hush', 'hushed')], /WRONGPASS/),
    failure([...FLOORS, '--queue', `redis://127.0.0.1:${silent.address().port}`], /no answer within/),
  ]);
  server.child.kill('SIGKILL');
  await server.finished;
  await failure(['worker', '--queue', url], /ECONNREFUSED/);
  expect(await runVacant([...FLOORS, '--queue', 'not an address'])).toMatchObject({ code: 2 });
});
