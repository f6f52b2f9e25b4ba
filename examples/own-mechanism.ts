// A mechanism of your own:
//   vacant compare adversarial --mechanisms anchored,examples/own-mechanism.ts
//   vacant sweep adversarial --set mechanism=examples/own-mechanism.ts --vary stranger_weight=0:1:0.25
import { defineMechanism, numberParam } from 'vacant-network';

export default defineMechanism({
  name: 'vouched',
  summary: 'full weight for the anchors and for those they rate well, little for anyone else',
  params: {
    vouch_score: numberParam(0.6, [0, 1], "An anchor's mean score that vouches for a vacant"),
    stranger_weight: numberParam(0.01, [0, 1], 'Weight of a review by a vacant that no anchor vouches for'),
  },

  // Called afresh each epoch, with all the evidence so far.
  weigh({ evidence, conduct, params }) {
    const { pairs } = evidence;
    const isAnchor = (vacant: number): boolean => conduct.records[vacant]!.isAnchor;
    const vouched = new Set<number>();
    for (let pair = 0; pair < pairs.count; pair++) {
      if (isAnchor(pairs.reviewer[pair]!) && pairs.meanScore(pair) >= params.vouch_score)
        vouched.add(pairs.target[pair]!);
    }
    return {
      weightOf(row) {
        const reviewer = pairs.reviewer[evidence.pair[row]!]!;
        return isAnchor(reviewer) || vouched.has(reviewer) ? 1 : params.stranger_weight;
      },
    };
  },
});
