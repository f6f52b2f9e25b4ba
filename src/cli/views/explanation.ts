import { DIMENSIONS } from '../../projections/reputation/dimensions.ts';
import type { ExplainedReview, Explanation } from '../../projections/reputation/explain.ts';
import { bold, dim, table, type View } from '../command.ts';
import type { Cell } from '../output/view.ts';
import { IMPORTED_NOTE } from './imported-note.ts';

export function* explanationView(explanation: Explanation): View {
  const { label, mechanism, imported, own_score, reputation, priors, reviews } = explanation;
  const factors = [...new Set(reviews.flatMap((review) => Object.keys(review.factors)))];
  yield [bold(label), `: ${reviews.length} pieces of evidence, weighed by ${mechanism}`];
  if (imported) yield IMPORTED_NOTE;
  if (reviews.length > 0) {
    yield '';
    yield table(
      ['event', 'reviewer', 'kind', 'score', ...factors, 'weight', 'strongest signal'],
      reviews.map((review) => reviewRow(review, factors)),
    );
    yield dim('weight is the product of the factors before it; --json adds each dimension with its decay and drift');
  }
  yield '';
  yield table(
    ['dimension', 'prior', 'evidence', 'mean', '95% from', 'to', ''],
    DIMENSIONS.map((dimension): Cell[] => {
      const { mean, ci95, effective_sample, insufficient_data } = reputation[dimension];
      const { alpha, beta } = priors[dimension]!;
      return [
        dimension,
        `${alpha}, ${beta}`,
        effective_sample,
        mean,
        ...ci95,
        insufficient_data ? dim('little data') : '',
      ];
    }),
  );
  yield '';
  yield `rank ${reputation.rank}, mean ${reputation.mean.toFixed(3)}, ucb ${reputation.ucb.toFixed(3)}`;
  if (own_score) yield dim(`this mean is ${mechanism}'s own score, and not that of the dimensions above`);
}

function reviewRow(review: ExplainedReview, factors: readonly string[]): Cell[] {
  const scores = Object.values(review.dimensions).map(({ score }) => score);
  const [signal, strength] = Object.entries(review.signals).sort(([, a], [, b]) => (b ?? 0) - (a ?? 0))[0]!;
  return [
    review.position,
    review.reviewer_is_anchor ? `${review.reviewer} (anchor)` : review.reviewer,
    review.source,
    scores.reduce((sum, score) => sum + score) / scores.length,
    ...factors.map((factor) => review.factors[factor]),
    review.weight,
    strength ? `${signal} ${strength.toFixed(2)}` : '',
  ];
}
