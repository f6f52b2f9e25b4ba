import { randomUUID } from 'node:crypto';
import { afterAll } from 'vitest';
import { signEvent } from '../../../src/engine/format/event-signature.ts';
import { serveVacant } from '../../../src/net/serve-vacant.ts';
import { contentDigest } from '../../../src/store/content-store.ts';
import { ECHO, newKey } from '../../../src/store/create-identity.ts';
import { readLog } from '../../../src/store/follow-log.ts';
import { getIdentity } from '../../../src/store/home.ts';

const open = [];
afterAll(() => Promise.all(open.map((resource) => resource.close())));

export function closedLater(resource) {
  open.push(resource);
  return resource;
}

/** A key with no logbook, which signs whatever request it is told to. */
export function stranger(to, clock = Date.now) {
  const { signer } = newKey();
  let seq = 0;
  const request = (text, changes = {}) => {
    const at = clock();
    const fields = { to, capability: ECHO, nonce: randomUUID(), expires_at: at + 60_000 };
    const event = { type: 'call.requested', by: signer.id, seq: seq++, at, content_sha256: contentDigest(text) };
    return signEvent({ ...event, ...fields, ...changes }, signer);
  };
  return { id: signer.id, signer, request };
}

/** Echoes, and notes each text that it worked on. */
export function countingEcho(options = {}) {
  const runs = [];
  const answer = async (job) => {
    runs.push(job.text);
    return (await options.work?.(job)) ?? { text: job.text };
  };
  return { name: 'mock', paid: false, runs, answer, ...options };
}

export async function served(home, name, substrate = countingEcho(), options = {}) {
  return closedLater(await serveVacant({ home }, name, { substrate, ...options }));
}

/** The events of a local logbook, unwrapped. */
export function eventsOf(home, name, type = undefined) {
  return [...readLog(getIdentity(home, name).files.log)]
    .map(({ entry }) => (entry.type === 'received' ? entry.event : entry))
    .filter((event) => type === undefined || event.type === type);
}
