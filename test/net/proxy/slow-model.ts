// Run under a fast clock: calls a model through the proxy, and prints the answer and how long it seemed to take.
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { startProxy } from '../../../src/net/proxy/proxy.ts';
import { findUpstreams } from '../../../src/net/proxy/upstreams.ts';

const [upstream, bodies] = process.argv.slice(2);
const proxy = await startProxy({ source: { upstreams: findUpstreams({}, upstream) }, bodies, env: {} });
const options = { method: 'POST', headers: { 'x-api-key': proxy.token }, agent: false };
request(`${proxy.url}/v1/chat/completions`, options, async (response) => {
  const answer = await text(response);
  const [{ outcome, duration_ms }] = await proxy.drain();
  console.log(JSON.stringify({ answer, outcome, duration_ms }));
  await proxy.close();
}).end('{}');
