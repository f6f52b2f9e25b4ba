import type { CallAnswered, CallRequested } from '../engine/events.ts';
import { RefusedError } from '../engine/refusal.ts';
import type { Call, Reply, Script, Work } from '../engine/simulator/script.ts';
import type { Stage } from '../engine/simulator/stage.ts';

/** The callee's side of a call: it does the work and logs the answer. */
export type Respond = () => Promise<{ answer: CallAnswered; text: string }>;

/** What lies between a caller and its callee, and what the callee thinks with. By default, nothing and the script. */
export interface Carriage {
  /** Takes a logged request to its callee, which runs `respond`, and brings back the text of the answer. */
  deliver?(call: Call, request: CallRequested, respond: Respond): Promise<string>;
  /** Replaces the work that the script has made up. */
  think?(call: Call, request: CallRequested, scripted: Work): Promise<Work>;
  /** Runs before each call, and may throw to end the run. */
  onCall?(): void;
}

/** As `stage.perform`, for calls that take real time. They go one at a time, so the log has the script's order. */
export async function carryCalls<Result>(stage: Stage, script: Script<Result>, carriage: Carriage): Promise<Result> {
  let step = script.next();
  while (!step.done) {
    carriage.onCall?.();
    step = await exchange(stage, step.value, carriage).then(
      (reply) => script.next(reply),
      (error: unknown) => {
        if (error instanceof RefusedError) return script.throw(error);
        throw error;
      },
    );
  }
  return step.value;
}

async function exchange(stage: Stage, call: Call, carriage: Carriage): Promise<Reply> {
  const request = stage.request(call);
  const startedAt = stage.now;
  let answer: CallAnswered | undefined;
  const respond: Respond = async () => {
    const scripted =
      typeof call.work === 'function' ? await carryCalls(stage, call.work(request), carriage) : call.work;
    const work = (await carriage.think?.(call, request, scripted)) ?? scripted;
    answer = stage.answer(call.to, request, work);
    return { answer, text: work.text ?? '' };
  };
  const text = carriage.deliver ? await carriage.deliver(call, request, respond) : (await respond()).text;
  return { request, answer: answer!, text, latency_ms: stage.now - startedAt };
}
