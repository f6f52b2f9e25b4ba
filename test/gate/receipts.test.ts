import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { preAuthenticationEncoding } from '../../src/gate/receipt/dsse.ts';
import { signReceipt, verifyReceipt } from '../../src/gate/receipt/receipt.ts';
import { portableCrypto } from '../../src/log/crypto.ts';
import { checkout, requireTool, run } from '../support/index.ts';
import { CHECK, COMMIT, callModel, FIX, makeProject, shell, snapshot } from './project.ts';

test('levels come from what the probes and the proxy saw', async () => {
  const levelOf = async (started) => {
    const { code, json } = await started;
    return [code, json().level, json().receipt !== null];
  };
  expect(await levelOf(makeProject().gateHooked(FIX, [...CHECK, '--require-level', 'A']))).toEqual([0, 'A', true]);
  expect(await levelOf(makeProject().gateHooked(`${callModel()}; ${FIX}`))).toEqual([0, 'B', true]);
  expect(await levelOf(makeProject().gateHooked(FIX, [...CHECK, '--no-fence']))).toEqual([0, "B'", true]);
  const project = makeProject();
  const bare = await project.gate(FIX, [...CHECK, '--no-fence']);
  expect(await levelOf(bare)).toEqual([0, 'C', false]);
  expect(bare.stderr).toContain('no receipt at level C');
  expect(shell(project.home, 'ls .vacant/vacants')).toBe('operator\n');
});

test('a tunnel is on the receipt, and costs level A', async () => {
  const project = makeProject();
  const host = (await project.serve(['ok'])).url.slice('http://'.length);
  const fetch = `curl -sp --noproxy '' -x $HTTPS_PROXY http://${host}/v1/models`;
  const { json } = await project.gateHooked(`${fetch} && ${FIX}`, [...CHECK, '--allow-host', host]);
  expect(json()).toMatchObject({
    verdict: 'delivered',
    level: 'B',
    tunnels: [host],
    coverage: { no_tunnel_used: false },
  });
});

test('a receipt verifies for its own tree and key alone', async () => {
  const project = makeProject();
  const { receipt, public_key, log } = (await project.gateHooked(FIX)).json();
  const problem = async (args: string[], env = {}) => {
    const { code, json } = await project.vacant(['verify', ...args], env);
    return [code, json().problem?.code];
  };
  expect((await project.vacant(['verify', receipt, '--rerun'])).json()).toMatchObject({
    ...{ ok: true, verdict: 'delivered', level: 'A', requests_seen: 2 },
    checked: { signature: true, log: true, workspace: true, rerun: true },
  });
  expect(await problem([log])).toEqual([0, undefined]);

  const stranger = { VACANT_HOME: join(project.base, 'other') };
  const envelope = JSON.parse(readFileSync(receipt, 'utf8'));
  const copy = join(project.base, 'copy.json');
  writeFileSync(copy, `\uFEFF${JSON.stringify(envelope, null, 2).replaceAll('\n', '\r\n')}`);
  expect(await problem([copy], stranger)).toEqual([1, 'unknown_key']);
  expect(await problem([copy, '--key', public_key], stranger)).toEqual([0, undefined]);

  const statement = Buffer.from(envelope.payload, 'base64').toString();
  writeFileSync(
    copy,
    JSON.stringify({ ...envelope, payload: btoa(statement.replace('"requests_seen":2', '"requests_seen":3')) }),
  );
  expect(await problem([copy])).toEqual([1, 'bad_signature']);
  shell(project.root, 'echo > extra');
  expect(await problem([receipt, '--workspace', '.'])).toEqual([1, 'tree_mismatch']);
  shell(project.root, `head -n -2 ${log} > cut; mv cut ${log}`);
  expect(await problem([receipt])).toEqual([1, 'log_mismatch']);

  const signer = portableCrypto.signer(new Uint8Array(32));
  const resigned = (text: string) => verifyReceipt(signReceipt(JSON.parse(text), signer), [signer.id], portableCrypto);
  expect(resigned(statement).ok).toBe(true);
  expect(resigned(statement.replaceAll('"exit_code":0', '"exit_code":1'))).toMatchObject({
    problem: { code: 'false_verdict' },
  });
});

test('cosign accepts a receipt offline by the command in the docs, and no other patch', async () => {
  const PATH = dirname(requireTool('cosign'));
  const project = makeProject();
  const { receipt, patch } = (await project.gate(FIX)).json();
  const [command] = /^cosign verify(?:.*\\\n)*.*/m.exec(readFileSync(join(checkout, 'docs/receipts.md'), 'utf8'))!;
  const offline = [requireTool('bwrap'), '--unshare-net', '--dev-bind', '/', '/', '/bin/sh', '-c', command];
  const cosign = () => run(offline, { ...project.options({ PATH }), cwd: dirname(receipt) });
  expect(await cosign()).toMatchObject({ code: 0, stderr: expect.stringContaining('Verified OK') });
  writeFileSync(patch, 'another');
  expect((await cosign()).code).toBe(1);
});

test("the signed bytes are those of DSSE's own example", () => {
  const signed = preAuthenticationEncoding('http://example.com/HelloWorld', Buffer.from('hello world'));
  expect(Buffer.from(signed).toString()).toBe('DSSEv1 29 http://example.com/HelloWorld 11 hello world');
});

test('verification bundles for a browser', async () => {
  const entryPoints = [join(checkout, 'src/gate/receipt/receipt.ts')];
  const { outputFiles } = await build({ entryPoints, bundle: true, platform: 'browser', write: false, minify: true });
  expect(outputFiles[0].text).not.toMatch(/\bBuffer\.|\bprocess\./);
});

test('a run replays to the same tree with its upstream off, after the project has moved on', async () => {
  const project = makeProject();
  shell(project.root, COMMIT);
  const first = await project.gateHooked(`cat answer > was; ${FIX}`);
  await first.model.close();
  shell(project.root, 'echo >> check.sh; echo > later');
  const before = snapshot(project.root);
  const replay = await project.vacant(['replay', first.json().run_id]);
  expect([replay.code, replay.json()]).toMatchObject([
    0,
    { replayed_tree: first.json().tree_after, divergences: [], requests_seen: 2 },
  ]);
  expect(snapshot(project.root)).toBe(before);

  await project.gateHooked('date +%N | tee answer');
  const other = await project.vacant(['replay', 'last']);
  expect([other.code, other.json()]).toMatchObject([
    1,
    { differing_paths: ['answer'], divergences: [{ call: 2, kind: 'changed' }] },
  ]);
});

test('the demo refuses and then delivers, and both verdicts reach the reputation', async () => {
  const project = makeProject();
  const demo = await project.vacant(['demo', 'gate']);
  expect(demo.json().runs).toMatchObject([
    { verdict: 'refused', reason: 'check_failed', level: 'A' },
    { verdict: 'delivered', level: 'A' },
  ]);
  const reviews = shell(project.home, 'grep review.given .vacant/vacants/operator/logbook.jsonl').trim().split('\n');
  expect(reviews.map((line) => JSON.parse(line))).toMatchObject(
    [0, 1].map((factual) => ({ source: 'ground_truth', scores: { factual } })),
  );
  const { stdout } = await project.vacant(['reputation', 'demo-agent']);
  expect(stdout).toMatch(/model:scripted-hasty.*model:scripted-careful|model:scripted-careful.*model:scripted-hasty/);
});
