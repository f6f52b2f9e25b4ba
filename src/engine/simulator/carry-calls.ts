import type { CallAnswered, CallRequested } from '../events.ts';
import { RefusedError } from '../refusal.ts';
import type { Call, Reply, Script, Work } from './script.ts';
import type { Stage } from './stage.ts';

/** The callee's two steps in one call. */
export interface Callee {
  /** Makes any sub-calls on the way. */
  work(): Promise<Work>;
  /** Lets the work's time pass, and logs the answer. */
  answer(work: Work): CallAnswered;
}

export interface Delivered {
  answer: CallAnswered;
  text: string;
}

/** What lies between a caller and its callee, and what the callee thinks with. By default, nothing and the script. */
export interface Carriage {
  /** Takes a logged request to its callee, and brings back the answer. */
  deliver?(call: Call, request: CallRequested, callee: Callee): Promise<Delivered>;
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
  const { deliver = deliverByHand, think } = carriage;
  const request = stage.request(call);
  const startedAt = stage.now;
  const { answer, text } = await deliver(call, request, {
    async work() {
      const { work } = call;
      const scripted = typeof work === 'function' ? await carryCalls(stage, work(request), carriage) : work;
      return think === undefined ? scripted : think(call, request, scripted);
    },
    answer: (work) => stage.answer(call.to, request, work),
  });
  return { request, answer, text, latency_ms: stage.now - startedAt };
}

async function deliverByHand(_call: Call, _request: CallRequested, callee: Callee): Promise<Delivered> {
  const work = await callee.work();
  return { answer: callee.answer(work), text: work.text ?? '' };
}
