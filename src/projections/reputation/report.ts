import { round6 } from '../../engine/maths.ts';
import type { Vacant } from '../../engine/state.ts';
import type { Seat } from '../signals/conduct.ts';
import type { Assessment } from './assessment.ts';
import { betaInterval } from './beta-interval.ts';
import type { Dimension } from './dimensions.ts';

export interface PosteriorReport {
  mean: number;
  ci95: [low: number, high: number];
  /** The weight of evidence behind the mean, after discounts and decay. */
  effective_sample: number;
  insufficient_data: boolean;
}

export type DimensionReports = Record<Dimension, PosteriorReport>;

export interface SubstrateReport extends DimensionReports {
  /** `null` until a STYLO epoch has been measured against the baseline. */
  drift: { distance: number | null; discount: number; epochs: number } | null;
}

/** The five dimensions at the top level pool all substrates. */
export interface ReputationReport extends DimensionReports {
  /** 1 is best, by `ucb`. Equals share a rank. */
  rank: number;
  mean: number;
  ucb: number;
  /** Quality on the worst substrate over that on the best; `null` unless two have evidence. Never part of a score. */
  portability: number | null;
  substrates: Record<string, SubstrateReport>;
}

/** A report for each of these vacants, in their order, ranked among them. */
export function reputationReports(assessment: Assessment, vacants: readonly Vacant[]): ReputationReport[] {
  const reporter = new Reporter(assessment);
  const ucbs = Float64Array.from(vacants, (vacant) => assessment.ucb(vacant));
  const rankOf = new Map<number, number>();
  for (const [place, ucb] of ucbs.slice().sort().entries()) rankOf.set(ucb, ucbs.length - place);
  return vacants.map((vacant, place) => reporter.report(vacant, rankOf.get(ucbs[place]!)!, ucbs[place]!));
}

class Reporter {
  private readonly assessment: Assessment;
  /** Most vacants of a large world have no evidence on some dimension, and can share its report. */
  private readonly priors: PosteriorReport[] = [];

  constructor(assessment: Assessment) {
    this.assessment = assessment;
  }

  report(vacant: Vacant, rank: number, ucb: number): ReputationReport {
    const seats = this.assessment.seatsOf(vacant);
    const pooled = this.dimensions(seats);
    const substrates = seats.map((seat): [string, SubstrateReport] => {
      const { factual, logical, relevance, honesty, adoption } = seats.length === 1 ? pooled : this.dimensions([seat]);
      return [seat.substrate, { factual, logical, relevance, honesty, adoption, drift: driftOf(seat) }];
    });
    const { factual, logical, relevance, honesty, adoption } = pooled;
    return {
      rank,
      mean: round6(this.assessment.mean(vacant)),
      ucb: round6(ucb),
      factual,
      logical,
      relevance,
      honesty,
      adoption,
      portability: this.portability(vacant, seats),
      substrates: Object.fromEntries(substrates),
    };
  }

  private dimensions(seats: readonly Seat[]): DimensionReports {
    return {
      factual: this.posterior(seats, 0),
      logical: this.posterior(seats, 1),
      relevance: this.posterior(seats, 2),
      honesty: this.posterior(seats, 3),
      adoption: this.posterior(seats, 4),
    };
  }

  private posterior(seats: readonly Seat[], dimension: number): PosteriorReport {
    const { posteriors, basis } = this.assessment;
    const sample = posteriors.effectiveSample(seats, dimension);
    if (sample === 0 && this.priors[dimension] !== undefined) return this.priors[dimension];
    const alpha = posteriors.alpha(seats, dimension);
    const beta = posteriors.beta(seats, dimension);
    const [low, high] = betaInterval(alpha, beta);
    const report: PosteriorReport = {
      mean: round6(alpha / (alpha + beta)),
      ci95: [round6(low), round6(high)],
      effective_sample: round6(sample),
      insufficient_data: round6(sample) < basis.params.sufficient_sample,
    };
    if (sample === 0) this.priors[dimension] = report;
    return report;
  }

  private portability(vacant: Vacant, seats: readonly Seat[]): number | null {
    const tried = seats.filter((seat) => seat.evidenceRows > 0);
    if (tried.length < 2) return null;
    const qualities = tried.map(({ substrate }) => this.assessment.quality(vacant, substrate));
    return round6(Math.min(...qualities) / Math.max(...qualities));
  }
}

function driftOf({ drift }: Seat): SubstrateReport['drift'] {
  const latest = drift?.epochs.at(-1);
  if (drift === null || latest === undefined) return null;
  const distance = latest.distance === null ? null : round6(latest.distance);
  return { distance, discount: round6(drift.discount), epochs: drift.epochs.length };
}
