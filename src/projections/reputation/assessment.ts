import type { Vacant } from '../../engine/state.ts';
import type { Basis, Mechanism, Weighing } from '../mechanisms/mechanism.ts';
import type { Seat } from '../signals/conduct.ts';
import { normalisedWeights } from './dimensions.ts';
import { Posteriors } from './posteriors.ts';
import { stressNegatives } from './stress-negatives.ts';

export const WORK_WEIGHTS = normalisedWeights({ factual: 1, logical: 1, relevance: 1 });

/** Which record to score, and how. By default all substrates are pooled under the run's rank weights. */
export interface ScoreQuery {
  substrate?: string;
  /** From `normalisedWeights`. */
  weights?: readonly number[];
}

/** Everyone's reputation at one moment: all the evidence, weighed by one mechanism. */
export class Assessment {
  readonly basis: Basis;
  readonly weighing: Weighing;
  readonly posteriors: Posteriors;

  constructor(basis: Basis, mechanism: Mechanism) {
    const weighing = stressNegatives(mechanism.weigh(basis), basis);
    this.basis = basis;
    this.weighing = weighing;
    this.posteriors = new Posteriors(basis, (row) => weighing.weightOf(row));
  }

  mean(vacant: Vacant, query?: ScoreQuery): number {
    return this.score(vacant, query, 0);
  }

  ucb(vacant: Vacant, query?: ScoreQuery): number {
    return this.score(vacant, query, this.basis.params.ucb_deviations);
  }

  /** The mean of factual, logical and relevance: the estimate that can be set against a true quality of work. */
  quality(vacant: Vacant, substrate?: string): number {
    return this.mean(vacant, { substrate, weights: WORK_WEIGHTS });
  }

  /** Best first by UCB. Ties keep the order given. */
  ranked(vacants: Iterable<Vacant>, query?: ScoreQuery): Vacant[] {
    return Array.from(vacants, (vacant) => ({ vacant, ucb: this.ucb(vacant, query) }))
      .sort((a, b) => b.ucb - a.ucb)
      .map(({ vacant }) => vacant);
  }

  /** Whether anyone has reviewed it, vouched for it or reported on adopting its work. */
  hasEvidence(vacant: Vacant, substrate?: string): boolean {
    return this.seatsOf(vacant, substrate).some((seat) => seat.evidenceRows > 0);
  }

  discountOf(pair: number): number {
    return this.weighing.discountOf?.(pair) ?? 1;
  }

  seatsOf(vacant: Vacant, substrate?: string): readonly Seat[] {
    const { seats } = this.basis.conduct.of(vacant);
    return substrate === undefined ? seats : seats.filter((seat) => seat.substrate === substrate);
  }

  private score(vacant: Vacant, query: ScoreQuery | undefined, deviations: number): number {
    const weights = query?.weights ?? this.basis.dimensions.rankWeights;
    const seats = this.seatsOf(vacant, query?.substrate);
    const { posteriors, weighing } = this;
    if (weighing.scoreOf === undefined) return posteriors.score(seats, weights, deviations);
    const bonus =
      deviations === 0 ? 0 : posteriors.score(seats, weights, deviations) - posteriors.score(seats, weights, 0);
    return weighing.scoreOf(vacant.index) + bonus;
  }
}
