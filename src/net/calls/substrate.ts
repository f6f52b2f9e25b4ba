import type { CallAnswered, CallRequested } from '../../engine/events.ts';

/** One call, as the model behind a vacant gets it. */
export interface Job {
  capability: string;
  /** Empty for a call without content. */
  text: string;
  /** The vacant's system prompt. */
  prompt: string;
  /** The caller's signed event. A sub-call passes it as `serves`. */
  request: CallRequested;
  /** Aborts when the vacant stops being served. A caller that hangs up aborts nothing: it may come back. */
  signal: AbortSignal;
}

export interface Work {
  /** Left out, the answer has no content. */
  text?: string;
  /** What to log in place of the substrate's name, such as a refinement of it. */
  substrate?: string;
  outcome?: CallAnswered['outcome'];
  /** The substrate's own estimate of the answer's quality, from 0 to 1. */
  self_score?: number;
  /** Simulated time that the work takes. */
  latency_ms?: number;
}

/** What does a vacant's thinking. If `answer` throws, the call is logged as failed. */
export interface Substrate {
  /** As it appears in the log. The vacant's profile must accept it. */
  readonly name: string;
  /** Whether an answer costs the owner money, which keeps strangers from asking for one. */
  readonly paid: boolean;
  answer(job: Job): Work | Promise<Work>;
}
