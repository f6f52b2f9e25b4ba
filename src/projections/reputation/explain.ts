import type { VacantId } from '../../engine/events.ts';
import { round6 } from '../../engine/maths.ts';
import type { Vacant } from '../../engine/state.ts';
import type { DriftEpoch } from '../style/drift.ts';
import type { World } from '../world.ts';
import type { Assessment } from './assessment.ts';
import { DIMENSION_COUNT, DIMENSIONS, type Dimension } from './dimensions.ts';
import { SOURCES, type Source } from './evidence.ts';
import { type ReputationReport, reputationReports } from './report.ts';

/** `counted` is weight × decay × drift. It adds counted × score to alpha, and counted × (1 − score) to beta. */
export interface Contribution {
  score: number;
  decay: number;
  drift: number;
  counted: number;
}

export interface ExplainedReview {
  /** The event's place in the log, from 1. */
  position: number;
  at: number;
  reviewer: string;
  reviewer_is_anchor: boolean;
  source: Source;
  substrate: string;
  signals: Record<string, number | null>;
  /** Their product is `weight`. */
  factors: Record<string, number>;
  weight: number;
  dimensions: Partial<Record<Dimension, Contribution>>;
}

export interface Explanation {
  label: string;
  vacant_id: VacantId;
  mechanism: string;
  /** Whether the evidence came from a table of ratings, which their raters never signed. */
  imported: boolean;
  /** Whether the overall mean is the mechanism's own score. The reviews then add up to the five dimensions alone. */
  own_score: boolean;
  reputation: ReputationReport;
  priors: Record<string, { alpha: number; beta: number }>;
  drift: DriftTrack[];
  reviews: ExplainedReview[];
}

/** STYLO drift on one substrate, epoch by epoch. */
export interface DriftTrack {
  substrate: string;
  epochs: DriftEpoch[];
}

export function driftTracks(world: World, vacant: Vacant): DriftTrack[] {
  return world.conduct
    .of(vacant)
    .seats.flatMap(({ substrate, drift }) =>
      drift?.epochs.length ? { substrate, epochs: drift.epochs.map((epoch) => rounded({ ...epoch })) } : [],
    );
}

/** Why a vacant has its score: the priors and every piece of evidence, which add up to it. */
export function explain(world: World, vacant: Vacant): Explanation {
  const assessment = world.assess();
  const { evidence, dimensions } = assessment.basis;
  const reviews: ExplainedReview[] = [];
  for (let row = 0; row < evidence.count; row++) {
    if (evidence.pairs.target[evidence.pair[row]!] === vacant.index) reviews.push(explainRow(assessment, row));
  }
  const priors = DIMENSIONS.map((name, place) => [
    name,
    { alpha: dimensions.priorAlpha[place]!, beta: dimensions.priorBeta[place]! },
  ]);
  return {
    label: vacant.label,
    vacant_id: vacant.id,
    mechanism: world.mechanism.name,
    imported: world.state.imported,
    own_score: assessment.weighing.scoreOf !== undefined,
    reputation: reputationReports(assessment, [...world.state.vacants.values()])[vacant.index]!,
    priors: Object.fromEntries(priors),
    drift: driftTracks(world, vacant),
    reviews,
  };
}

export function explainRow(assessment: Assessment, row: number): ExplainedReview {
  const { weighing, posteriors } = assessment;
  const { evidence, conduct, signals } = assessment.basis;
  const pair = evidence.pair[row]!;
  const reviewer = conduct.records[evidence.pairs.reviewer[pair]!]!;
  const weight = weighing.weightOf(row);
  const dimensions: ExplainedReview['dimensions'] = {};
  for (const [place, name] of DIMENSIONS.entries()) {
    const score = evidence.scores[row * DIMENSION_COUNT + place]!;
    if (Number.isNaN(score)) continue;
    const { decay, drift } = posteriors.fadingOf(row, place);
    dimensions[name] = rounded({ score, decay, drift, counted: weight * decay * drift });
  }
  return {
    position: evidence.position[row]!,
    at: evidence.at[row]!,
    reviewer: reviewer.vacant.label,
    reviewer_is_anchor: reviewer.isAnchor,
    source: SOURCES[evidence.source[row]!]!,
    substrate: conduct.seats[evidence.seat[row]!]!.substrate,
    signals: rounded({
      ...signals.describe(reviewer.vacant.index, evidence.pairs.target[pair]!),
      ...weighing.signalsOf?.(pair),
    }),
    factors: rounded(weighing.factorsOf?.(row) ?? { weight }),
    weight: round6(weight),
    dimensions,
  };
}

function rounded<Numbers extends Record<string, number | null>>(numbers: Numbers): Numbers {
  const entries = Object.entries(numbers).map(([name, value]) => [name, value === null ? null : round6(value)]);
  return Object.fromEntries(entries);
}
