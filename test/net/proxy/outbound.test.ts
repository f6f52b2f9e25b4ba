import { createServer } from 'node:http';
import { connect } from 'node:net';
import { describe, expect, test } from 'vitest';
import { proxyFor } from '../../../src/net/proxy/outbound.ts';
import { parseAllowedHost } from '../../../src/net/proxy/tunnels.ts';
import { findUpstreams, upstreamPath } from '../../../src/net/proxy/upstreams.ts';
import { requireTool, run } from '../../support/index.ts';
import { CHAT, proxyTo, scripted, serve } from './rig.ts';

/** A company's HTTP proxy, which joins every tunnel to `destination`. */
async function companyProxy(destination) {
  const asked = [];
  const server = createServer().on('connect', (request, client) => {
    asked.push(request.url);
    const remote = connect(new URL(destination).port, '127.0.0.1');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const socket of [client, remote]) socket.on('error', () => {});
    client.pipe(remote).pipe(client);
  });
  return { asked, url: await serve(undefined, server) };
}

/** curl, with the proxy variables that the agent gets and no others. */
const curl = (env, ...args) =>
  run(['env', '-i', ...Object.entries(env).map((pair) => pair.join('=')), requireTool('curl'), '-qsS', ...args]);

describe("the user's own HTTP proxy", () => {
  test("carries upstream calls, and not the agent's call to Vacant", async () => {
    const company = await companyProxy((await scripted(['through'])).url);
    const env = { HTTPS_PROXY: company.url, HTTP_PROXY: company.url };
    const plain = await proxyTo('http://model.test/v1', { env });
    const call = ['-H', `x-api-key: ${plain.token}`, '-d', '{}', plain.url + CHAT];
    expect((await curl(plain.env, ...call)).stdout).toContain('through');
    // The far end speaks no TLS, so this call gets as far as the handshake.
    const secure = await proxyTo('https://model.test/v1', { env: { HTTPS_PROXY: company.url } });
    expect((await secure.send()).text).toContain('EPROTO');
    expect(company.asked).toEqual(['model.test:80', 'model.test:443']);
    expect(Object.values(plain.env)).not.toContain(company.url);
  });

  test('carries tunnels', async () => {
    const company = await companyProxy(await serve((_, response) => response.end('package')));
    const proxy = await proxyTo('http://model.test', {
      env: { http_proxy: company.url },
      allowHosts: ['*.files.test'],
    });
    expect((await curl(proxy.env, '-p', 'http://a.files.test/')).stdout).toBe('package');
    expect((await curl(proxy.env, '-p', 'http://otherfiles.test/')).stderr).toContain('403');
    expect(company.asked).toEqual(['a.files.test:80']);
  });

  test.each([
    ['https://a.corp.test', 'corp.test', false],
    ['https://a.corp.test', 'x, .CORP.test', false],
    ['https://corp.test', 'corp.test:443', false],
    ['https://corp.test', '*', false],
    ['https://localhost:1234', '', false],
    ['https://notcorp.test', 'corp.test', true],
    ['https://corp.test:8443', 'corp.test:443', true],
  ])('%s with NO_PROXY=%s uses it: %s', (url, NO_PROXY, used) => {
    expect(proxyFor(new URL(url), { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY }) !== undefined).toBe(used);
  });
});

describe('--allow-host', () => {
  test.each([[['-p']], [[]]])('curl %j reaches that host and port alone, and is logged', async (flags) => {
    const allowed = await serve(({ headers }, response) => response.end(`got ${headers['proxy-authorization']}`));
    const other = await serve((_, response) => response.end('got in'));
    const proxy = await proxyTo(other, { allowHosts: [allowed] });
    const { http_proxy } = proxy.env;
    expect((await curl({ http_proxy }, ...flags, allowed)).stdout).toBe('got undefined');
    expect((await curl({ http_proxy }, ...flags, other)).stdout).not.toContain('got');
    expect((await curl({ http_proxy: proxy.url }, ...flags, allowed)).stdout).not.toContain('got');
    const records = await proxy.drain();
    expect(records).toMatchObject([
      { kind: 'tunnel', host: '127.0.0.1', port: Number(new URL(allowed).port) },
      { kind: 'blocked', reason: 'host_not_allowed' },
      { kind: 'blocked', reason: 'no_token' },
    ]);
    expect(Math.min(records[0].bytes_sent, records[0].bytes_received)).toBeGreaterThan(20);
  });

  test.each([
    ['Files.Test', 'files.test', [80, 443]],
    ['https://files.test/simple/', 'files.test', [80, 443]],
    ['files.test:80', 'files.test', [80]],
    [' db.test:5432', 'db.test', [5432]],
  ])('reads %s', (typed, host, ports) => {
    expect(parseAllowedHost(typed)).toEqual({ host, ports });
  });

  test.each(['*', '', 'a.test,b.test'])('refuses %j', (typed) => {
    expect(() => parseAllowedHost(typed)).toThrow('give a host');
  });
});

describe('finding the upstream', () => {
  test.each([
    ['http://m.test', '/v1/chat/completions', '/v1/messages'],
    ['localhost:1234/v1/', '/v1/chat/completions', '/v1/messages'],
    [' https://m.test/api/v1/chat/completions ', '/api/v1/chat/completions', '/api/v1/messages'],
    ['https://m.test/anthropic', '/anthropic/chat/completions', '/anthropic/v1/messages'],
    ['https://m.test/v1?api-version=1', '/v1/chat/completions?api-version=1', '/v1/messages?api-version=1'],
  ])('--upstream %s', (typed, chat, messages) => {
    const { openai, anthropic } = findUpstreams({}, typed);
    expect(upstreamPath(openai, 'openai', CHAT)).toBe(chat);
    expect(upstreamPath(anthropic, 'anthropic', '/v1/messages')).toBe(messages);
  });

  test('a key alone leads to its maker, and each provider keeps its own', () => {
    const found = findUpstreams({
      OPENAI_API_KEY: 'a\n',
      ANTHROPIC_BASE_URL: 'http://m.test',
      ANTHROPIC_AUTH_TOKEN: 'b',
    });
    expect(Object.values(found).map(({ base, credentials }) => [base.host, credentials])).toEqual([
      ['api.openai.com', { authorization: 'Bearer a' }],
      ['m.test', { authorization: 'Bearer b' }],
    ]);
  });

  test('--upstream is sent no key that belongs elsewhere', () => {
    const keys = (env, url) => Object.values(findUpstreams(env, url)).flatMap((upstream) => upstream.keys);
    expect(keys({ OPENAI_API_KEY: 'a', OPENAI_BASE_URL: 'https://other.test' }, 'https://m.test')).toEqual([]);
    expect(keys({ OPENAI_API_KEY: 'a', ANTHROPIC_API_KEY: 'b' }, 'https://api.openai.com/v1')).toEqual(['a']);
    expect(keys({ OPENAI_API_KEY: 'a', VACANT_UPSTREAM_KEY: 'c' }, 'https://m.test')).toEqual(['c', 'c', 'c']);
  });

  test('a login in the URL becomes a header', () => {
    const { base, credentials } = findUpstreams({}, 'https://me:p%40ss@m.test').openai;
    expect([base.href, credentials.authorization]).toEqual(['https://m.test/v1', `Basic ${btoa('me:p@ss')}`]);
  });

  test('what is missing or malformed is named', () => {
    expect(() => findUpstreams({ OPENAI_API_KEY: ' ' })).toThrow(/OPENAI_API_KEY.*--upstream/);
    expect(() => findUpstreams({ OPENAI_BASE_URL: 'm.test' })).toThrow('OPENAI_BASE_URL must be a URL');
    expect(() => findUpstreams({ OPENAI_API_KEY: 'a\nb' })).toThrow('OPENAI_API_KEY holds a line break');
  });
});
