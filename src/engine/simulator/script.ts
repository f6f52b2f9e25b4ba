import type { CallAnswered, CallRequested } from '../events.ts';
import type { Actor } from './actor.ts';

/** What a callee comes up with. */
export interface Work {
  substrate: string;
  latency_ms: number;
  text?: string;
  outcome?: CallAnswered['outcome'];
  self_score?: number;
}

export interface Call {
  from: Actor;
  to: Actor;
  capability: string;
  text?: string;
  substrate?: string;
  /** The request that this sub-call helps to answer. */
  serves?: CallRequested;
  /** A script here lets the callee make calls of its own before it answers. */
  work: Work | ((request: CallRequested) => Script<Work>);
}

export interface Reply {
  request: CallRequested;
  answer: CallAnswered;
  text: string;
  /** From request to answer, sub-calls included. */
  latency_ms: number;
}

/**
 * A scenario's behaviour. It yields each call and gets the reply back, so the same script can run in one process or
 * over a network. A refused call throws at the `yield`.
 */
export type Script<Result = void> = Generator<Call, Result, Reply>;
