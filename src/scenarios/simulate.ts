import type { LogOpened, VacantEvent, VacantId } from '../engine/events.ts';
import { createRecorder, type Recorder } from '../engine/format/recorder.ts';
import { RULES_VERSION } from '../engine/rule-params.ts';
import type { Vacant } from '../engine/state.ts';
import type { Crypto, Signer } from '../log/crypto.ts';
import { originOf, type Plan } from './plan.ts';
import { type RunResult, resultOf } from './result.ts';
import { prepareRun, type Run } from './run.ts';

export interface SimulationOptions {
  crypto: Crypto;
  /** Gets the log's bytes. Without it nothing is signed, encoded or sealed. */
  write?: (bytes: Uint8Array) => void;
  /** Hears each event as it is logged. */
  onEvent?: (event: VacantEvent, author: Vacant) => void;
}

export interface Simulation extends Run {
  /** Once the script has been played: seals the log and gives the result. */
  conclude(path: string | null): RunResult;
}

/** A run with real keys, and a log if one is wanted. */
export function openSimulation(plan: Plan, { crypto, write, onEvent }: SimulationOptions): Simulation {
  const { scenario, seed, params, sign } = plan;
  const keepsSigners = write !== undefined && sign === 'each';
  const signers = new Map<VacantId, Signer>();
  let recorder: Recorder | undefined;
  const run = prepareRun(plan, {
    identify(label) {
      const signer = derivedSigner(crypto, plan, `vacant\n${label}`);
      if (keepsSigners) signers.set(signer.id, signer);
      return signer.id;
    },
    onEvent(event, author) {
      recorder?.record(event);
      onEvent?.(event, author);
    },
  });
  if (write !== undefined) {
    const sealer = derivedSigner(crypto, plan, 'sealer');
    const opened = headerOf(plan, sealer.id, run.anchors);
    recorder = createRecorder({ opened, crypto, sealer, signerOf: (id) => signers.get(id)!, write });
  }
  return {
    ...run,
    conclude(path) {
      const root = recorder?.finish().root ?? null;
      return resultOf(run.world, run.meter, { name: scenario.name, seed, params }, { path, root });
    },
  };
}

const utf8 = new TextEncoder();

/** Anyone who knows the seed has these keys, which is why the log says so in its first line. */
export function derivedSigner(crypto: Crypto, { scenario, seed }: Plan, role: string): Signer {
  return crypto.signer(crypto.sha256(utf8.encode(`vacant-simulated-key-v1\n${scenario.name}\n${seed}\n${role}`)));
}

function headerOf(plan: Plan, key: string, anchors: VacantId[]): LogOpened {
  return {
    type: 'log.opened',
    format: 1,
    origin: originOf(plan),
    key,
    sign: plan.sign,
    scenario: plan.scenario.name,
    seed: plan.seed,
    params: plan.params,
    anchors,
    rules_version: RULES_VERSION,
    keys: 'derived_from_seed',
  };
}
