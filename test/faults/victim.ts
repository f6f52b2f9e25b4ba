/** A server or a caller that works until it is killed. It prints a line for each piece of work. */
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { a2aTransport } from '../../src/net/a2a/a2a-client.ts';
import { openCaller } from '../../src/net/actions/caller.ts';
import { serveVacant } from '../../src/net/serve-vacant.ts';
import { ECHO } from '../../src/store/create-identity.ts';
import { getIdentity } from '../../src/store/home.ts';
import { servedAt } from '../../src/store/whereabouts.ts';

const [role, home] = process.argv.slice(2);
const WHILE_SERVER_IS_DOWN = ['unreachable', 'no_response', 'outcome_unknown', 'answer_lost'];

// It must not outlive a parent that was itself killed.
process.stdin.on('end', () => process.exit(1)).resume();

function answer({ text }) {
  appendFileSync(join(home, 'ran'), `${text}\n`);
  console.log('ran');
  return { text: `answer to ${text}` };
}

async function keepCalling(caller, bob) {
  // Each attempt looks the address up, so that a retry reaches the next server.
  const transport = (...sent) => a2aTransport(servedAt(bob))(...sent);
  while (servedAt(bob) === undefined) await sleep(20);
  for (;;) {
    try {
      const { signature, response, verified } = await caller.call(bob.id, ECHO, randomUUID(), { transport });
      if (!verified) throw new Error('An honest server was accused of rewriting its log.');
      console.log(JSON.stringify({ signature, response }));
    } catch (error) {
      if (!WHILE_SERVER_IS_DOWN.includes(error.code)) throw error;
    }
    await sleep(10);
  }
}

if (role === 'server') {
  await serveVacant({ home }, 'bob', { substrate: { name: 'mock', paid: false, answer } });
} else {
  const caller = await openCaller({ home }, 'alice');
  await Promise.all([1, 2].map(() => keepCalling(caller, getIdentity(home, 'bob'))));
}
