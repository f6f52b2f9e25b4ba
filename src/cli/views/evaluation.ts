import type { HeldOutEvaluation, NextRatingEvaluation } from '../../lab/evaluate/evaluate.ts';
import { bold, dim, table, type View } from '../command.ts';

const count = (value: number): string => value.toLocaleString('en');

export function* nextRatingView({
  ratings,
  scored,
  scored_negative,
  days,
  weighings,
  results,
}: NextRatingEvaluation): View {
  yield [
    bold('Next rating'),
    `: the last ${count(scored)} of ${count(ratings)}, ${count(scored_negative)} of them negative`,
  ];
  yield '';
  yield table(
    ['mechanism', 'auc', '95% from', 'to'],
    results.map(({ mechanism, auc, auc_ci95 }) => [mechanism, auc, auc_ci95?.[0], auc_ci95?.[1]]),
  );
  yield '';
  yield dim('auc 0.5 is chance; at 1, every negative rating went to a user who scored lower than the rest');
  if (weighings < days) yield dim(`all evidence was weighed afresh on ${weighings} of ${days} days; see --weighings`);
  for (const { mechanism, tuned } of results) {
    const settings = Object.entries(tuned?.params ?? {}).map(([name, value]) => `--set ${name}=${value}`);
    if (settings.length > 0) yield* ['', [bold(mechanism), ' was tuned on the first half to'], settings.join(' ')];
  }
}

export function* heldOutView({ ratings, folds, results }: HeldOutEvaluation): View {
  yield [bold('Held-out ratings'), `: ${count(ratings)} in ${count(folds)} folds, on a scale of -1 to 1`];
  yield '';
  yield table(
    ['mechanism', 'rmse', 'correlation', 'auc'],
    results.map(({ mechanism, rmse, correlation, auc }) => [mechanism, rmse, correlation, auc]),
  );
}
