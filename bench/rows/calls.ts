import { execFileSync, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { a2aTransport } from '../../src/net/a2a/a2a-client.ts';
import { deliver } from '../../src/net/calls/deliver.ts';
import { createIdentity } from '../../src/store/create-identity.ts';
import type { Identity } from '../../src/store/home.ts';
import { servedAt } from '../../src/store/whereabouts.ts';
import { type Bench, elapsedMs, type Figure, median, medianOf } from '../frame.ts';
import { requester, withHistory } from '../logbooks.ts';

const ROUNDS = 5;
const CALLS_PER_ROUND = 2000;
const IN_FLIGHT = 50;
const REPORT_CPU = 'data:text/javascript,process.on("message",()=>process.send(process.cpuUsage()))';

export default async function* calls({ v_ms, folder, vacant }: Bench): AsyncIterable<Figure> {
  const env = { ...process.env, VACANT_HOME: folder };
  const fresh = await createIdentity(folder, 'fresh');
  const old = await withHistory(folder, 'old', 100_000);
  const servers = [await serve(vacant, env, fresh), await serve(vacant, env, old)];
  const costs: number[][] = [[], []];
  let alone: number;
  try {
    // The first two rounds warm the compiler up.
    for (let round = -2; round < ROUNDS; round++) {
      for (const [index, server] of servers.entries()) {
        const cost = await server.cpuMsPerCall(CALLS_PER_ROUND, IN_FLIGHT);
        if (round >= 0) costs[index]!.push(cost);
      }
    }
    alone = await medianOf(3, () => servers[0]!.cpuMsPerCall(500, 1));
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
  const [freshMs, oldMs] = costs.map(median) as [number, number];
  const signedCall = (work: string, ms: number): Figure => ({
    work: `signed call to \`vacant serve\`, durably logged, ${work}`,
    value: ms / v_ms,
    unit: 'V of server CPU',
    target: { at_most: 6 },
    detail: `${(ms * 1000).toFixed(0)} µs`,
  });
  yield signedCall(`${IN_FLIGHT} in flight`, freshMs);
  yield signedCall('one at a time', alone);
  yield {
    work: 'signed call to a vacant with 100,000 entries',
    value: oldMs / freshMs,
    unit: "times a new vacant's",
    // Equal, within the noise of two processes.
    target: { at_most: 1.1 },
  };

  await createIdentity(folder, 'empty');
  await withHistory(folder, 'huge', 1_000_000);
  const statusMs = (name: string): Promise<number> =>
    medianOf(7, () => elapsedMs(() => execFileSync(process.execPath, [vacant, 'status', name], { env })));
  const [emptyMs, hugeMs] = [await statusMs('empty'), await statusMs('huge')];
  yield {
    work: '`vacant status` of a logbook of a million entries, whole process',
    value: hugeMs / emptyMs,
    unit: "times a new one's",
    detail: `${hugeMs.toFixed(0)} ms against ${emptyMs.toFixed(0)} ms`,
  };
}

interface Server {
  cpuMsPerCall(calls: number, inFlight: number): Promise<number>;
  stop(): Promise<unknown>;
}

async function serve(vacant: string, env: NodeJS.ProcessEnv, identity: Identity): Promise<Server> {
  const stderr = openSync(join(identity.folder, 'stderr'), 'w');
  const args = ['serve', '--name', identity.name, '--port', '0'];
  const child = fork(vacant, args, {
    env,
    execArgv: ['--import', REPORT_CPU],
    stdio: ['ignore', 'ignore', stderr, 'ipc'],
  });
  closeSync(stderr);
  while (servedAt(identity) === undefined && child.exitCode === null) await sleep(20);
  const transport = a2aTransport(servedAt(identity)!);
  const nextRequest = requester(identity.id);
  // As a real caller does, so that the server pays for each proof of growth.
  let since: number | undefined;

  async function cpuMsSoFar(): Promise<number> {
    child.send('cpu');
    const [{ user, system }] = await once(child, 'message');
    return (user + system) / 1000;
  }

  return {
    async cpuMsPerCall(calls, inFlight) {
      let left = calls;
      const callInTurn = async (): Promise<void> => {
        while (left-- > 0) {
          const text = `${randomUUID()} `.repeat(8);
          const answered = await deliver(transport, nextRequest(Date.now(), text), text, {}, since);
          since = answered.checkpoint?.blocks;
          if (answered.text !== text) throw new Error('The echo differs.');
        }
      };
      const before = await cpuMsSoFar();
      await Promise.all(Array.from({ length: inFlight }, callInTurn));
      return ((await cpuMsSoFar()) - before) / calls;
    },
    stop() {
      child.disconnect();
      child.kill();
      return once(child, 'exit');
    },
  };
}
