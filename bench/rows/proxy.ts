import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { listenOnLoopback } from '../../src/net/listen-on-loopback.ts';
import { type Bench, elapsedMs, type Figure, median } from '../frame.ts';

interface Target {
  port: number;
  token: string;
  calls: number;
}

interface Relay extends Target {
  /** Waits until every call is recorded. */
  settle(): Promise<{ peak_mb: number }>;
  stop(): void;
}

const event = (content: string): string =>
  `data: ${JSON.stringify({ id: 'chatcmpl-1', model: 'm', choices: [{ index: 0, delta: { content } }] })}\n\n`;

const SHAPES = [
  { name: '1 KB request, whole answer', request_bytes: 1000, events: 0, calls: 3000 },
  { name: '200 KB request, 100 streamed events', request_bytes: 200_000, events: 100, calls: 600 },
];
const CALLS_PER_TURN = 50;
const LONG_EVENT = Buffer.from(event('x'.repeat(900)).repeat(64));

const agent = new Agent({ keepAlive: true });
let serial = 0;

export default async function* proxy({ folder }: Bench): AsyncIterable<Figure> {
  const upstream = createServer((incoming, response) => {
    const { events = 0, megabytes = 0 } = JSON.parse(incoming.headers['x-answer'] as string);
    incoming.resume().on('end', () => {
      // No two bodies are alike, so that each one has to be stored.
      const last = `{"id":"${serial}","choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":1}}`;
      if (!events && !megabytes) return void response.setHeader('content-type', 'application/json').end(last);
      response.setHeader('content-type', 'text/event-stream');
      if (megabytes)
        return void Readable.from(Array(Math.ceil((megabytes * 1e6) / LONG_EVENT.length)).fill(LONG_EVENT)).pipe(
          response,
        );
      for (let index = 0; index < events; index++) response.write(event('word '));
      response.end(`data: ${last}\n\n`);
    });
  });
  const port = await listenOnLoopback(upstream);
  const bare = await startRelay('bare', port, folder);
  const recording = await startRelay('recording', port, join(folder, 'bodies'));

  for (const shape of SHAPES) {
    const times: number[][] = [[], [], []];
    // In turns, so that a busy moment falls on all three. The first half warms up.
    for (let turn = 0; turn < (2 * shape.calls) / CALLS_PER_TURN; turn++) {
      for (const [index, target] of [{ port, token: '', calls: 0 }, bare, recording].entries()) {
        for (let count = 0; count < CALLS_PER_TURN; count++) {
          const body = chatBody(shape.request_bytes);
          times[index]!.push(await elapsedMs(() => call(target, body, { events: shape.events })));
        }
      }
      await recording.settle();
    }
    const [direct, relayed, recorded] = times.map((all) => median(all.slice(shape.calls)) * 1000) as [
      number,
      number,
      number,
    ];
    yield {
      work: `Proxy delay, ${shape.name}`,
      value: (recorded - direct) / (relayed - direct),
      unit: "times a bare relay's",
      target: { at_most: 1.5 },
      detail: `${(recorded - direct).toFixed(0)} µs against ${(relayed - direct).toFixed(0)} µs`,
    };
  }
  bare.stop();
  recording.stop();

  const peaks: number[] = [];
  for (const megabytes of [100, 400]) {
    const relay = await startRelay('recording', port, join(folder, 'long'));
    await call(relay, chatBody(100), { megabytes });
    peaks.push((await relay.settle()).peak_mb);
    relay.stop();
  }
  yield {
    work: 'Proxy peak memory, a 400 MB response',
    value: peaks[1]! / peaks[0]!,
    unit: "times a 100 MB response's",
    target: { at_most: 1.25 },
    detail: `${peaks[1]!.toFixed(0)} MB against ${peaks[0]!.toFixed(0)} MB`,
  };
  upstream.close().closeAllConnections();
}

function chatBody(bytes: number): Buffer {
  const messages = Array(Math.ceil(bytes / 1000)).fill({ role: 'user', content: 'word '.repeat(194) });
  return Buffer.from(JSON.stringify({ model: 'm', seed: serial++, messages }));
}

async function startRelay(kind: 'bare' | 'recording', upstreamPort: number, bodies: string): Promise<Relay> {
  const child = fork(join(dirname(process.argv[1]!), 'relay.js'), [kind, String(upstreamPort), bodies]);
  const [{ port, token }] = await once(child, 'message');
  return {
    port,
    token,
    calls: 0,
    async settle() {
      child.send(this.calls);
      return (await once(child, 'message'))[0];
    },
    stop: () => child.disconnect(),
  };
}

async function call(target: Target, body: Buffer, answer: object): Promise<void> {
  const { port, token } = target;
  target.calls++;
  const headers = { authorization: `Bearer ${token}`, 'x-answer': JSON.stringify(answer) };
  const outgoing = request({ host: '127.0.0.1', port, path: '/v1/chat/completions', method: 'POST', headers, agent });
  const [response] = await once(outgoing.end(body), 'response');
  if (response.statusCode !== 200) throw new Error(`The call got status ${response.statusCode}.`);
  await once(response.resume(), 'end');
}
