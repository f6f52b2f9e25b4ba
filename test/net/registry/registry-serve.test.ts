import { expect, test } from 'vitest';
import { RemoteRegistry } from '../../../src/net/registry/remote-registry.ts';
import { runVacant, start, temporaryFolder, vacantCommand } from '../../support/index.ts';
import { liveVacant } from './live-vacant.ts';

async function serve(folder) {
  const server = start(vacantCommand(['registry', 'serve', '--port', '0', '--dir', folder]));
  return { ...server, url: (await server.waitFor(/ready on (\S+)\n/))[1] };
}

test('every acknowledged halo outlasts a SIGKILL under load', async () => {
  const folder = temporaryFolder();
  const first = await serve(folder);
  const acknowledged = [];
  const write = async () => {
    for (const registry = new RemoteRegistry(first.url, ''); ; ) {
      const halo = liveVacant().halo(1);
      await registry.submit([halo]);
      if (acknowledged.push(halo) === 100) first.child.kill('SIGKILL');
    }
  };
  await Promise.allSettled(Array.from({ length: 20 }, write));
  await first.finished;
  expect(acknowledged.length).toBeGreaterThanOrEqual(100);

  const { url } = await serve(folder);
  const entries = await new RemoteRegistry(url, temporaryFolder()).entries();
  expect(entries.map(({ event }) => event)).toEqual(expect.arrayContaining(acknowledged));
  const second = await runVacant(['registry', 'serve', '--port', new URL(url).port]);
  expect(second).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: Port \d+ of 127.0.0.1 is in use.*\n$/),
  });
});

test("a registry that other machines can reach starts empty, not with its home's own listings", async () => {
  const { cwd } = await runVacant(['init', 'alice']);
  for (const [flags, count] of [
    [[], 1],
    [['--public-url', 'https://book.example'], 0],
  ]) {
    const server = start(vacantCommand(['registry', 'serve', '--port', '0', ...flags]), { cwd });
    const [, url] = await server.waitFor(/ready on (\S+)\n/);
    expect((await new RemoteRegistry(url, '').halos()).halos).toHaveLength(count);
    server.child.kill();
  }
});
