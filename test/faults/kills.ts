import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { contentDigest } from '../../src/store/content-store.ts';
import { createIdentity } from '../../src/store/create-identity.ts';
import { readLog } from '../../src/store/follow-log.ts';
import { keptCheckpoints } from '../../src/store/kept-checkpoints.ts';
import { verifyWithRules } from '../../src/store/verify-with-rules.ts';
import { chanceOf } from './chance.ts';

/** Kills a real server and real callers in the middle of their work. `victim` is the built victim.ts. */
export async function killRepeatedly(victim: string, kills: number) {
  const home = mkdtempSync(join(tmpdir(), 'vacant-kills-'));
  const [alice, bob] = [await createIdentity(home, 'alice'), await createIdentity(home, 'bob')];
  const chance = chanceOf(kills);
  const answered: { signature: string; response: string }[] = [];
  const roles = ['server', 'caller', 'caller'];

  function start(role: string) {
    const child = spawn(process.execPath, [victim, role, home], { stdio: ['pipe', 'pipe', 'inherit'] });
    const lines = createInterface(child.stdout).on('line', (line) => {
      if (role === 'caller') answered.push(JSON.parse(line));
    });
    const closed = once(child, 'close');
    const endedEarly = closed.then(([, signal]) => assert.equal(signal, 'SIGKILL', `a ${role} ended by itself`));
    return { child, closed, working: Promise.race([once(lines, 'line'), endedEarly]) };
  }

  const running = roles.map(start);
  try {
    for (let done = 0; done < kills; done++) {
      const slot = done % 2 === 0 ? 0 : 1 + chance.below(2);
      await Promise.all(running.map(({ working }) => working));
      await sleep(chance.below(30));
      running[slot].child.kill('SIGKILL');
      await running[slot].closed;
      running[slot] = start(roles[slot]);
    }
    await Promise.all(running.map(({ working }) => working));
  } finally {
    for (const { child } of running) child.kill('SIGKILL');
    await Promise.all(running.map(({ closed }) => closed));
  }

  for (const { files, name } of [alice, bob]) {
    assert.equal((await verifyWithRules(files.log)).problem, undefined);
    const held = new Set(Array.from(readLog(files.log), ({ entry }) => (entry.event ?? entry).sig));
    const texts = new Set(readFileSync(files.content, 'utf8').split('\n'));
    for (const { signature, response: text } of answered) {
      const isKept = held.has(signature) && texts.has(JSON.stringify({ sha256: contentDigest(text), text }));
      assert(isKept, `lost: ${name} lacks "${text}". The files are in ${home}`);
    }
  }
  assert.equal(keptCheckpoints(home, bob.files.log).contradicted, undefined);
  const ran = readFileSync(join(home, 'ran'), 'utf8').trim().split('\n');
  assert.equal(new Set(ran).size, ran.length, `twice: a call ran again. The files are in ${home}`);
  rmSync(home, { recursive: true });
  return { kills, calls_run: ran.length, calls_acknowledged: answered.length };
}
