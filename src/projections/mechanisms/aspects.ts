import { floats, integers } from '../reputation/columns.ts';
import { DIMENSION_COUNT, DIMENSIONS } from '../reputation/dimensions.ts';
import type { Evidence } from '../reputation/evidence.ts';

/** One scale on which reviewers can disagree with the anchors. */
export interface Aspect {
  /** Its place in `DIMENSIONS`. */
  dimension: number;
  /** What a review says of it. One that is silent on it stands in with its mean. */
  scoreOf(row: number): number;
  /** By pair: the reviews that score it, and the sum of those scores. */
  reviews: Int32Array;
  scoreSum: Float64Array;
}

const HONESTY = DIMENSIONS.indexOf('honesty');

/**
 * Each dimension that reviews score is judged alone: on their mean, a liar could offset praise on the dimension that
 * matters with blame on one that does not. Where every review gives one impression of the work, one stands for all.
 */
export function aspectsOf(evidence: Evidence): Aspect[] {
  const { pairs, scores, meanScore } = evidence;
  if (givesOneImpression(evidence)) {
    return [{ dimension: 0, scoreOf: (row) => meanScore[row]!, reviews: pairs.reviews, scoreSum: pairs.scoreSum }];
  }
  return Array.from({ length: HONESTY + 1 }, (_, dimension) => {
    const reviews = integers(pairs.count);
    const scoreSum = floats(pairs.count);
    for (let row = 0; row < evidence.count; row++) {
      const score = scores[row * DIMENSION_COUNT + dimension]!;
      if (Number.isNaN(score + meanScore[row]!)) continue;
      reviews[evidence.pair[row]!]!++;
      scoreSum[evidence.pair[row]!]! += score;
    }
    const scoreOf = (row: number): number => {
      const score = scores[row * DIMENSION_COUNT + dimension]!;
      return Number.isNaN(score) ? meanScore[row]! : score;
    };
    return { dimension, scoreOf, reviews, scoreSum };
  });
}

function givesOneImpression({ count, scores, meanScore }: Evidence): boolean {
  for (let row = 0, first = 0; row < count; row++, first += DIMENSION_COUNT) {
    const isLevel = scores[first] === scores[first + 1] && scores[first] === scores[first + 2];
    if (!(isLevel && Number.isNaN(scores[first + HONESTY]!)) && !Number.isNaN(meanScore[row]!)) return false;
  }
  return true;
}
