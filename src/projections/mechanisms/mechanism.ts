import type { DimensionParams } from '../reputation/dimensions.ts';
import type { Evidence } from '../reputation/evidence.ts';
import type { ScoringParams } from '../scoring-params.ts';
import type { ConductBook } from '../signals/conduct.ts';
import type { Signals } from '../signals/signals.ts';

/** All that a mechanism may see. It comes from the log and the reader's choice of anchors, and nothing else. */
export interface Basis {
  evidence: Evidence;
  /** `conduct.records[index]` describes the vacant with that index, and says whether it is an anchor. */
  conduct: ConductBook;
  signals: Signals;
  params: ScoringParams;
  dimensions: DimensionParams;
  now: number;
}

/** A mechanism's judgement of the evidence so far. */
export interface Weighing {
  /** The weight of one row of evidence. Until the next weighing, routing also asks about rows that came after. */
  weightOf(row: number): number;
  /** The named factors whose product is that weight, for `vacant explain`. */
  factorsOf?(row: number): Record<string, number>;
  /**
   * A vacant's score from 0 to 1, for a mechanism that has its own in place of the posteriors' mean. `weightOf` then
   * shapes only the intervals and the bonus for exploring. Routing also asks after later rows and vacants have come.
   */
  scoreOf?(vacant: number): number;
  /** The score that this reviewer is expected to give, for `vacant evaluate`. Taken as the target's if absent. */
  predict?(reviewer: number, target: number): number;
  /** The share of a pair's weight that suspicion leaves. Taken as 1 if absent. */
  discountOf?(pair: number): number;
  /** Signals of the mechanism's own for a pair, shown beside the common three. */
  signalsOf?(pair: number): Record<string, number | null>;
  /** Whether this vacant's calls help a newcomer to become established. Taken as true if absent. */
  hasVoice?(vacant: number): boolean;
}

/** A way to weigh reviews. Decay, drift and the posteriors are the same for all. */
export interface Mechanism {
  name: string;
  summary: string;
  weigh(basis: Basis): Weighing;
}

/** Suspicion raises the cost of a review, but never silences it. */
export function discountFor(strongestSignal: number, params: ScoringParams): number {
  return Math.max(params.same_signal_discount_floor, 1 - strongestSignal);
}
