import { existsSync, readdirSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveDashboard } from './open-dashboard.ts';

test('it answers only its own page, and work and gated runs need the token', async () => {
  const { origin, token, options } = await serveDashboard();
  const authorization = `Bearer ${token}`;
  const status = (path: string, headers = {}, method = 'GET') =>
    new Promise((resolve) =>
      get(origin + path, { headers, method }, (response) => resolve(response.resume().statusCode)),
    );
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await status('/')).toBe(200);
  expect(await status('/', { host: 'rebound.example' })).toBe(403);
  expect(await status('/api/catalogue', { origin: 'http://other.example' })).toBe(403);
  expect(await status('/api/catalogue', { 'sec-fetch-site': 'cross-site' })).toBe(403);
  expect(await status('/api/constructor')).toBe(404);
  expect(await status('/api/gateRuns')).toBe(401);
  expect(await status('/api/gateRun', { authorization: 'Bearer wrong' })).toBe(401);
  expect(await status('/api/gateRuns', { authorization })).toBe(200);
  expect(await status('/api/measure', {}, 'POST')).toBe(401);
  expect(await status('/api/play?scenario=law_firm', {}, 'POST')).toBe(401);
  expect(await status('/api/play?scenario=law_firm', { authorization })).toBe(405);
  expect(existsSync(join(options.cwd, 'var'))).toBe(false);
});

test('a bad request is refused with its cause', async () => {
  const { origin, token } = await serveDashboard();
  for (const [path, method, cause] of [
    ['snapshot?log=../elsewhere.jsonl', 'GET', /no log/],
    ['sweep?id=..', 'GET', /no finished sweep/],
    ['play?scenario=./own.ts', 'POST', /scenarios are/],
    ['play?scenario=adversarial&set.evasion=2', 'POST', /0 to 1/],
  ] as const) {
    const response = await fetch(`${origin}/api/${path}`, { method, headers: { authorization: `Bearer ${token}` } });
    expect((await response.json()).error.message).toMatch(cause);
  }
});

test('stopping during a run leaves no part of its log', async () => {
  const { origin, token, options, server } = await serveDashboard();
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` } };
  const response = await fetch(`${origin}/api/play?scenario=market&set.calls=2000000`, request);
  const { value } = await response.body.getReader().read();
  expect(Buffer.from(value).toString()).toContain('"progress"');
  server.child.kill();
  await server.finished;
  expect(readdirSync(join(options.cwd, 'var'))).toEqual([]);
});
