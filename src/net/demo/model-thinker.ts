import { digestOf } from '../../engine/digest.ts';
import type { Carriage } from '../../engine/simulator/carry-calls.ts';
import type { Work } from '../../engine/simulator/script.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Substrate } from '../calls/substrate.ts';

/** The texts behind one call's digests. `by` and `seq` are the request's. */
export interface Transcript {
  by: string;
  seq: number;
  request: string;
  text: string;
  sha256: string;
}

/**
 * Has a real model do a script's tasks. Nothing that the script made up about an answer is kept: not its text, its
 * latency or its self-assessment. A model that cannot be reached ends the run, since that says nothing of its quality.
 */
export function modelThinker(
  substrate: Substrate,
  signal: AbortSignal,
  onAnswer: (transcript: Transcript) => void,
): NonNullable<Carriage['think']> {
  return async ({ capability, text = '', work }, request, scripted): Promise<Work> => {
    // A scripted failure stays under its made-up substrate's name.
    if (scripted.outcome === 'failed') return scripted;
    const startedAt = performance.now();
    let answer = scripted.text;
    // A composite has only put together what the model told its helpers.
    if (typeof work !== 'function') {
      try {
        answer = (await substrate.answer({ capability, text, prompt: '', request, signal })).text;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof VacantError) || error.code !== 'answer_unfinished') throw error;
        answer = undefined;
      }
    }
    const done = { substrate: substrate.name, latency_ms: Math.round(performance.now() - startedAt) };
    if (answer === undefined) return { ...done, outcome: 'failed' };
    onAnswer({ by: request.by, seq: request.seq, request: text, text: answer, sha256: digestOf(answer) });
    return { ...done, text: answer };
  };
}
