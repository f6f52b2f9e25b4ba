import { sourceWeights } from '../reputation/evidence.ts';
import { Posteriors } from '../reputation/posteriors.ts';
import { type Basis, discountFor, type Mechanism, type Weighing } from './mechanism.ts';

/** Credibility and reputation each depend on the other; a few rounds settle them to about three decimals. */
const CREDIBILITY_ROUNDS = 4;

export const floor: Mechanism = {
  name: 'floor',
  summary: 'source × discount × credibility × novelty',
  weigh,
};

function weigh(basis: Basis): Weighing {
  const { evidence, conduct, signals, params, dimensions } = basis;
  const { pairs } = evidence;
  const sources = sourceWeights(params);
  const discounts = new Float64Array(pairs.count);
  for (let pair = 0; pair < pairs.count; pair++) {
    discounts[pair] = discountFor(signals.strongest(pairs.reviewer[pair]!, pairs.target[pair]!), params);
  }

  let means = new Float64Array(0);
  const discountOf = (pair: number): number => (pair < discounts.length ? discounts[pair]! : 1);
  const noveltyOf = (row: number): number => 1 / (1 + params.novelty_decay * (evidence.ordinal[row]! - 1));
  const credibilityOf = (row: number): number => {
    const reviewer = pairs.reviewer[evidence.pair[row]!]!;
    const mean = reviewer < means.length ? means[reviewer]! : 0.5;
    return params.credibility_floor + (1 - params.credibility_floor) * mean;
  };
  const weightOf = (row: number): number =>
    sources[evidence.source[row]!]! * discountOf(evidence.pair[row]!) * credibilityOf(row) * noveltyOf(row);

  for (let round = 0; round < CREDIBILITY_ROUNDS; round++) {
    const posteriors = new Posteriors(basis, weightOf);
    means = Float64Array.from(conduct.records, ({ seats }) => posteriors.score(seats, dimensions.rankWeights, 0));
  }
  return {
    weightOf,
    discountOf,
    factorsOf: (row) => ({
      source: sources[evidence.source[row]!]!,
      discount: discountOf(evidence.pair[row]!),
      credibility: credibilityOf(row),
      novelty: noveltyOf(row),
    }),
  };
}
