import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, writeFileSync } from 'node:fs';
import { createServer, request as httpRequest } from 'node:http';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { a2aTransport } from '../../src/net/a2a/a2a-client.ts';
import { deliver } from '../../src/net/calls/deliver.ts';
import { listenOnLoopback } from '../../src/net/listen-on-loopback.ts';
import { closedLater, eventsOf, stranger } from '../net/calls/support.ts';
import { checkout, onTerminal, run, runVacant, start, temporaryFolder, vacantCommand } from '../support/index.ts';

function newHome() {
  const cwd = temporaryFolder();
  const vacant = (line, options = {}) => runVacant(line.split(' '), { cwd, ...options });
  async function listening(line) {
    const server = start(vacantCommand(`${line} --port 0`.split(' ')), { cwd });
    const [url, port] = await server.waitFor(/http:\/\/127\.0\.0\.1:(\d+)(?=\s)/);
    return { ...server, url, port };
  }
  return { cwd, home: join(cwd, '.vacant'), vacant, listening };
}

test('two calls in separate processes show two nonces, and both logbooks hold both', async () => {
  const { cwd, home, vacant, listening } = newHome();
  const { vacant_id } = (await vacant('init alice')).json();
  await vacant('init bob');
  const server = await listening('serve --name alice');
  const tail = start(vacantCommand(['demo', '--tail']), { cwd });
  const line = `call ${vacant_id} capability/echo --endpoint http://localhost:${server.port}`;
  const calls = [(await vacant(line)).json(), (await vacant(`${line} -`, { input: 'from\nstdin' })).json()];
  expect(calls).toMatchObject([
    { verified: true, response: '' },
    { verified: true, response: 'from\nstdin' },
  ]);
  expect(calls[0].nonce).not.toBe(calls[1].nonce);
  for (const name of ['alice', 'operator']) {
    expect(eventsOf(home, name, 'call.requested').map(({ nonce }) => nonce)).toEqual(calls.map(({ nonce }) => nonce));
    expect(eventsOf(home, name, 'call.answered').map(({ sig }) => sig)).toEqual(
      calls.map(({ signature }) => signature),
    );
  }
  expect((await vacant('verify alice')).json()).toMatchObject({ ok: true, checked: { checkpoint: true } });
  await tail.waitFor(/(\[alice\] CALL substrate=mock signed=ed25519:[\s\S]*){2}/);

  await vacant(`review ${calls[1].call_id} --factual 1`);
  const { factual } = (await vacant('reputation alice')).json().reputation.alice;
  expect(factual.mean).toBeCloseTo(1.6 / 2.6, 3);
  expect((await vacant('explain alice')).json().reviews).toMatchObject([{ reviewer: 'operator' }]);

  const failures = {
    [`serve --name alice --port ${server.port}`]: /in use/,
    'serve --name carol': /no vacant "carol"/,
    'init alice': /already has/,
    [`call bob capability/echo --endpoint ${server.url}`]: /and this is did:key/,
  };
  for (const [command, message] of Object.entries(failures)) {
    const { code, stdout, stderr } = await vacant(command);
    expect([code, stdout, stderr.trimEnd().split('\n')]).toEqual([1, '', [expect.stringMatching(message)]]);
  }
  server.child.kill('SIGTERM');
  expect(await server.finished).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringMatching(/^Vacant alice ready on/),
  });
  expect((await vacant(line)).stderr).toMatch(/^error: Cannot reach .*\n$/);
});

test('a response that the network drops is fetched again, by a retry or by `vacant resend`', async () => {
  const { home, vacant, listening } = newHome();
  await vacant('init alice');
  const server = await listening('serve --name alice');
  let toDrop = 0;
  const relay = createServer((request, response) => {
    const onward = httpRequest(server.url, { method: 'POST', headers: request.headers }, (answer) =>
      toDrop-- > 0 ? response.destroy() : answer.pipe(response),
    );
    request.pipe(onward);
  });
  const endpoint = `127.0.0.1:${await listenOnLoopback(closedLater(relay))}`;
  toDrop = 2;
  expect((await vacant(`call alice capability/echo one --endpoint ${endpoint}`)).json().response).toBe('one');
  toDrop = 1;
  const { code, stderr } = await vacant(`call alice capability/echo two --endpoint ${endpoint} --retries 0`);
  expect(code).toBe(1);
  expect((await vacant(/`vacant (resend .*)`/.exec(stderr)[1])).json()).toMatchObject({
    response: 'two',
    verified: true,
  });
  for (const name of ['alice', 'operator']) expect(eventsOf(home, name, 'call.answered').length).toBe(2);
});

test('after SIGKILL under load every acknowledged call is in the log, and none runs twice', async () => {
  const { home, vacant, listening } = newHome();
  const bob = stranger((await vacant('init alice')).json().vacant_id);
  const server = await listening('serve --name alice --quiet');
  const send = (url, request) => deliver(a2aTransport(url), request, request.nonce, { retries: 0 });
  const sent = new Map();
  async function callUntilKilled() {
    for (;;) {
      const request = bob.request(`${sent.size}`, { nonce: `${sent.size}`, expires_at: Date.now() + 600_000 });
      sent.set(request, undefined);
      sent.set(request, (await send(server.url, request)).answer.sig);
      if (sent.size > 400) server.child.kill('SIGKILL');
    }
  }
  await Promise.allSettled(Array.from({ length: 50 }, callUntilKilled));
  await server.finished;
  expect([...sent.values()].filter(Boolean).length).toBeGreaterThan(300);

  const { url } = await listening('serve --name alice --quiet');
  const again = await Promise.all(
    [...sent.keys()].map((request) =>
      send(url, request).then(
        ({ answer }) => answer.sig,
        ({ code }) => code,
      ),
    ),
  );
  for (const [index, acknowledged] of [...sent.values()].entries()) {
    expect(again[index]).toEqual(acknowledged ?? expect.stringMatching(/==$|^outcome_unknown$|^answer_lost$/));
  }
  expect(eventsOf(home, 'alice', 'call.requested').length).toBe(sent.size);
  expect((await vacant('verify alice')).code).toBe(0);
});

test('two homes find, call and review each other through a shared registry', async () => {
  const [owner, client, reader] = [newHome(), newHome(), newHome()];
  const registry = `--registry ${(await owner.listening('registry serve')).url}`;
  const { vacant_id } = (await owner.vacant('init alice')).json();
  await client.vacant('init alice --local');
  await owner.vacant(`publish alice --endpoint ${(await owner.listening('serve alice')).url} ${registry}`);
  const { call_id } = (await client.vacant(`call ${vacant_id} capability/echo hi ${registry}`)).json();
  await client.vacant(`review ${call_id} --factual 1 ${registry}`);
  const { reputation } = (await client.vacant(`reputation ${registry}`)).json();
  expect([reputation.alice.factual.effective_sample, reputation[vacant_id].factual.effective_sample]).toEqual([
    0,
    expect.closeTo(0.6, 3),
  ]);
  const found = async () => (await reader.vacant(`search capability/echo ${registry}`)).json().results;
  expect(await found()).toMatchObject([{ vacant_id, label: 'alice' }]);
  await owner.vacant('hibernate alice');
  expect(await found()).toEqual([]);
  await owner.vacant('revive alice');
  expect(await found()).toHaveLength(1);
});

test('a prompt saved on Windows is the same prompt, and an empty file is none', async () => {
  const { cwd, vacant } = newHome();
  writeFileSync(join(cwd, 'windows'), '\ufeffone\r\ntwo\r\n');
  writeFileSync(join(cwd, 'empty'), '\n');
  await vacant('init alice --prompt one\ntwo');
  expect((await vacant('spawn alice kid --path D1 --prompt-file windows')).stderr).toContain('policy_unchanged');
  expect((await vacant('spawn alice kid --path D1 --prompt-file empty')).stderr).toContain('is empty');
});

test('sink asks first', async () => {
  const { cwd, vacant } = newHome();
  await vacant('init alice');
  expect(await vacant('sink alice')).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  for (const [answer, state] of [
    ['n', 'ACTIVE'],
    ['y', 'SUNK'],
  ]) {
    const asking = start(onTerminal(vacantCommand(['sink', 'alice'])), { cwd });
    await asking.waitFor(/\[y\/N\]/);
    asking.child.stdin.write(`${answer}\n`);
    await once(asking.child, 'exit');
    expect((await vacant('status alice')).json().state).toBe(state);
  }
});

test('the example serves, calls and reviews', async () => {
  const { stdout, stderr } = await run([process.execPath, join(checkout, 'examples/serve-and-call.js')]);
  expect([stdout, stderr]).toEqual(['HELLO, VACANT (verified: true)\nfactual: 0.67\n', '']);
});

test('the key of a simulated run cannot be served, over HTTP or stdio', async () => {
  const { cwd, home, vacant } = newHome();
  const { log } = (await vacant('demo law_firm --seed 7')).json();
  await vacant('init alice');
  const seed = createHash('sha256').update('vacant-simulated-key-v1\nlaw_firm\n7\nsealer').digest();
  const { key } = (await vacant(`verify ${log.path}`)).json();
  const folder = join(home, 'vacants/alice');
  writeFileSync(join(folder, 'key.json'), JSON.stringify({ format: 1, vacant_id: key, seed: seed.toString('base64') }));
  copyFileSync(resolve(cwd, log.path), join(folder, 'logbook.jsonl'));
  for (const line of ['serve --name alice --port 0', 'serve --mcp --stdio --name alice', 'publish alice']) {
    expect(await vacant(line)).toMatchObject({ code: 1, stderr: expect.stringContaining('anyone can derive') });
  }
});
