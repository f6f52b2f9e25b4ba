import type { Basis, Weighing } from '../mechanisms/mechanism.ts';

/** Applies `negative_review_weight` over any weighing that scores by the posteriors. At 1 it costs nothing. */
export function stressNegatives(weighing: Weighing, { evidence, params }: Basis): Weighing {
  const stress = params.negative_review_weight;
  if (stress === 1 || weighing.scoreOf !== undefined) return weighing;
  const stressOf = (row: number): number => (evidence.meanScore[row]! < 0.5 ? stress : 1);
  // The compiler holds this to the interface, so a new method cannot be dropped here unnoticed.
  const stressed: { [Name in keyof Required<Weighing>]: Weighing[Name] } = {
    weightOf: (row) => weighing.weightOf(row) * stressOf(row),
    factorsOf: (row) => ({
      ...(weighing.factorsOf?.(row) ?? { weight: weighing.weightOf(row) }),
      negative: stressOf(row),
    }),
    scoreOf: undefined,
    predict: weighing.predict?.bind(weighing),
    discountOf: weighing.discountOf?.bind(weighing),
    signalsOf: weighing.signalsOf?.bind(weighing),
    hasVoice: weighing.hasVoice?.bind(weighing),
  };
  return stressed;
}
