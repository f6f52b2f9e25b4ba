import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { VacantEvent } from '../../engine/events.ts';
import { verifyEvent } from '../../engine/format/event-signature.ts';
import { round3 } from '../../engine/maths.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { createIdentity, ECHO } from '../../store/create-identity.ts';
import { makeFolder } from '../../store/make-folder.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import { Caller } from '../actions/caller.ts';
import { listenOnLoopback } from '../listen-on-loopback.ts';
import { type Consistency, checkConsistency } from '../registry/consistency.ts';
import { LocalRegistry } from '../registry/local-registry.ts';
import { registryRoutes } from '../registry/registry-routes.ts';
import { RemoteRegistry } from '../registry/remote-registry.ts';
import { serveVacant } from '../serve-vacant.ts';
import { MOCK, mockSubstrate } from '../substrates/mock.ts';

export interface TimedMetrics {
  metrics: {
    /** Milliseconds. */
    dispatch_p99_latency: number;
    /** Events a second, on one core. */
    signature_verify_throughput: number;
    registry_consistency_under_concurrency: number;
  };
  measured: {
    dispatch: { calls: number; p50_ms: number; p99_ms: number; max_ms: number };
    signatures: { verified: number; elapsed_ms: number };
    registry: Consistency;
  };
}

const WARM_UP_CALLS = 50;
const VERIFYING_MS = 300;

/** Measures the three metrics that need a clock, on throwaway vacants in a folder under `parent`. */
export async function measureTimedMetrics(parent: string, calls: number, signal: AbortSignal): Promise<TimedMetrics> {
  makeFolder(parent, 0o700);
  const scratch = mkdtempSync(join(parent, '.metrics-'));
  try {
    const { latencies, answers } = await timeCalls(scratch, calls, signal);
    const quantile = (part: number): number => round3(latencies[Math.ceil(part * calls) - 1]!);
    const dispatch = { calls, p50_ms: quantile(0.5), p99_ms: quantile(0.99), max_ms: quantile(1) };
    const signatures = timeVerifying(answers);
    const registry = await checkRegistry(scratch);
    return {
      metrics: {
        dispatch_p99_latency: dispatch.p99_ms,
        signature_verify_throughput: Math.round((1000 * signatures.verified) / signatures.elapsed_ms),
        registry_consistency_under_concurrency: registry.share,
      },
      measured: { dispatch, signatures, registry },
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Signed calls over loopback, one at a time, each durably logged at both ends. The latencies come sorted. */
async function timeCalls(
  home: string,
  calls: number,
  signal: AbortSignal,
): Promise<{ latencies: Float64Array; answers: VacantEvent[] }> {
  const latencies = new Float64Array(calls);
  const answers: VacantEvent[] = [];
  await createIdentity(home, 'callee');
  const { id, url, close } = await serveVacant({ home }, 'callee', {
    substrate: mockSubstrate(MOCK),
    onEntry: (entry) => entry.type === 'call.answered' && answers.push(entry),
  });
  let caller: Caller | undefined;
  try {
    caller = new Caller({ home }, await createIdentity(home, 'caller'));
    for (let call = -WARM_UP_CALLS; call < calls; call++) {
      signal.throwIfAborted();
      const startedAt = performance.now();
      await caller.call(id, ECHO, `Call ${call}`, { endpoint: url });
      if (call >= 0) latencies[call] = performance.now() - startedAt;
    }
  } finally {
    await Promise.all([caller?.close(), close()]);
  }
  return { latencies: latencies.sort(), answers };
}

/** Whole events, so the time includes checking their shape and encoding what was signed. */
function timeVerifying(events: readonly VacantEvent[]): TimedMetrics['measured']['signatures'] {
  const startedAt = performance.now();
  let verified = 0;
  while (performance.now() - startedAt < VERIFYING_MS) {
    if (verifyEvent(events[verified++ % events.length], fastestCrypto())) continue;
    throw new VacantError('bad_signature', 'An answer that was just signed does not verify.');
  }
  return { verified, elapsed_ms: round3(performance.now() - startedAt) };
}

async function checkRegistry(folder: string): Promise<Consistency> {
  const registry = new LocalRegistry(join(folder, 'registry'));
  // A fault reaches its writer as an error, which ends the check.
  const server = createServer(registryRoutes(registry, () => {}));
  try {
    const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
    return await checkConsistency(() => new RemoteRegistry(url, join(folder, 'registries')));
  } finally {
    server.close().closeAllConnections();
    await registry.close();
  }
}
