// One relay in a process of its own: the recording proxy, or the least that `node:http` needs to do the same job.
import { Agent, createServer, request } from 'node:http';
import { listenOnLoopback } from '../src/net/listen-on-loopback.ts';
import { startProxy } from '../src/net/proxy/proxy.ts';
import { findUpstreams } from '../src/net/proxy/upstreams.ts';

const [kind, upstreamPort, bodies] = process.argv.slice(2) as [string, string, string];

if (kind === 'bare') {
  const upstream = { host: '127.0.0.1', port: upstreamPort, agent: new Agent({ keepAlive: true }) };
  const server = createServer((incoming, response) => {
    const { method, url: path, headers } = incoming;
    incoming.pipe(
      request({ ...upstream, method, path, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      ),
    );
  });
  process.send!({ port: await listenOnLoopback(server), token: '' });
} else {
  // A key of real length, so that responses are searched for it.
  const upstreams = findUpstreams({ OPENAI_API_KEY: `sk-${'0a'.repeat(40)}` }, `http://127.0.0.1:${upstreamPort}`);
  let recorded = 0;
  let report = (): void => {};
  const onRecord = (): void => {
    recorded++;
    report();
  };
  const { port, token } = await startProxy({ source: { upstreams }, bodies, env: {}, onRecord });
  process.on('message', (calls: number) => {
    report = () => void (recorded === calls && process.send!({ peak_mb: process.resourceUsage().maxRSS / 1000 }));
    report();
  });
  process.send!({ port, token });
}
process.on('disconnect', () => process.exit());
