import { setImmediate } from 'node:timers/promises';
import { type Carriage, carryCalls } from '../engine/simulator/carry-calls.ts';
import { originOf, type Plan } from '../scenarios/plan.ts';
import type { RunResult } from '../scenarios/result.ts';
import { openSimulation, type SimulationOptions } from '../scenarios/simulate.ts';
import { removeLeftovers } from '../store/leftovers.ts';
import { fastestCrypto } from '../store/native-crypto.ts';
import { openRunWriter } from '../store/run-writer.ts';

export interface DemoOptions {
  /** The folder for the log. Without it there is no log. */
  directory?: string;
  onEvent?: SimulationOptions['onEvent'];
  /** How much of the simulated time has passed, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
  /** Carries the calls over a network or to a real model. */
  carriage?: Carriage;
}

/** Plays a run. Its log appears whole or not at all. */
export async function runDemo(plan: Plan, options: DemoOptions = {}): Promise<RunResult> {
  const { directory, onEvent, onProgress, signal, carriage } = options;
  if (directory !== undefined) removeLeftovers(directory);
  const writer = directory === undefined ? undefined : openRunWriter(directory, `${originOf(plan)}.jsonl`);
  try {
    const simulation = openSimulation(plan, { crypto: fastestCrypto(), write: writer?.write, onEvent });
    const { stage, script, duration_ms } = simulation;
    const breathe = (): void => {
      signal?.throwIfAborted();
      onProgress?.(stage.now / duration_ms);
    };
    if (carriage !== undefined) {
      await carryCalls(stage, script, { ...carriage, onCall: breathe });
    } else {
      for (const _ of stage.perform(script)) {
        await setImmediate();
        breathe();
      }
    }
    const result = simulation.conclude(writer?.path ?? null);
    writer?.commit();
    return result;
  } finally {
    writer?.abandon();
  }
}
