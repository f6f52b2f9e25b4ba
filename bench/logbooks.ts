import { randomUUID } from 'node:crypto';
import type { CallRequested } from '../src/engine/events.ts';
import { cite, signEvent } from '../src/engine/format/event-signature.ts';
import { DAY_MS, MINUTE_MS } from '../src/engine/time.ts';
import { contentDigest } from '../src/store/content-store.ts';
import { createIdentity, ECHO, newKey } from '../src/store/create-identity.ts';
import { type Identity, withLogbook } from '../src/store/home.ts';
import type { Logbook, Signed } from '../src/store/logbook.ts';
import { fastestCrypto } from '../src/store/native-crypto.ts';

export function requester(to: string): (at: number, text: string) => Signed<CallRequested> {
  const { signer } = newKey();
  let seq = 0;
  return (at, text) => {
    const fields = { to, capability: ECHO, nonce: randomUUID(), content_sha256: contentDigest(text) };
    return signEvent(
      { type: 'call.requested', by: signer.id, seq: seq++, at, expires_at: at + 5 * MINUTE_MS, ...fields },
      signer,
    );
  };
}

/** A vacant that has answered a call a second, some weeks ago. */
export async function withHistory(home: string, name: string, entries: number): Promise<Identity> {
  let now = Date.now() - 30 * DAY_MS;
  const options = { clock: () => now };
  const identity = await createIdentity(home, name, {}, options);
  const nextRequest = requester(identity.id);
  const answerOne = (logbook: Logbook): Promise<unknown>[] => {
    const request = nextRequest(now, 'earlier');
    const call = cite(request, fastestCrypto());
    return [
      logbook.receive(request, { verified: true }),
      logbook.execute({ type: 'answer', call, substrate: 'mock', outcome: 'ok' }),
    ];
  };
  const answerAll = async (logbook: Logbook): Promise<void> => {
    for (let written = 0; written < entries; written += 500) {
      now += 250_000;
      await Promise.all(Array.from({ length: 250 }, () => answerOne(logbook)).flat());
    }
  };
  await withLogbook(identity, answerAll, options);
  return identity;
}
