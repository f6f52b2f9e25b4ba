// Serves your own code as a vacant, calls it, checks the answer and reads the reputation that results.
// Run it with `node examples/serve-and-call.js`.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVacant, openCaller, readWorld, reviewCall, serveVacant, standings } from 'vacant-network';

// `homePath(process.env)` would share keys and logbooks with the command line.
const site = { home: mkdtempSync(join(tmpdir(), 'vacant-example-')) };

await createVacant(site, 'shouter', { capabilities: ['capability/shout'], substrates: ['own-code'] });
const server = await serveVacant(site, 'shouter', {
  substrate: { name: 'own-code', paid: false, answer: ({ text }) => ({ text: text.toUpperCase() }) },
});

const operator = await openCaller(site);
const call = await operator.call(server.id, 'capability/shout', 'hello, vacant', { endpoint: server.url });
console.log(`${call.response} (verified: ${call.verified})`);

const factual = call.response === 'HELLO, VACANT' ? 1 : 0;
await reviewCall(site, call.call_id, { source: 'ground_truth', scores: { factual } });
console.log(
  `factual: ${standings(await readWorld(site))
    .get('shouter')
    .factual.mean.toFixed(2)}`,
);

await operator.close();
await server.close();
rmSync(site.home, { recursive: true });
