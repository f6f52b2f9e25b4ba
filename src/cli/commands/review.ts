import { REVIEW_SOURCES } from '../../engine/events.ts';
import { review } from '../../net/actions/review.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { actorFlag, registryFlag, siteOf } from '../options/site.ts';

const score = { min: 0, max: 1, placeholder: '0..1' };

export default defineCommand({
  details: "The review goes into its author's logbook and the registry. Each vacant reviews an answer once.",
  examples: [
    'vacant review alice --factual 0.9 --relevance 1',
    'vacant review bob:7 --factual 0 --source ground_truth',
  ],
  params: {
    target: argument.text('call', 'A call_id, or a vacant for its latest answer'),
    factual: flag.number('factual', 'Whether it is true', score),
    logical: flag.number('logical', 'Whether it holds together', score),
    relevance: flag.number('relevance', 'Whether it is what was asked for', score),
    honesty: flag.number('honesty', 'Whether it is frank about its limits', score),
    adopted: flag.choice('adopted', ['yes', 'no'], 'Whether the caller went on to use it'),
    source: flag.choice('source', REVIEW_SOURCES, 'Default: caller_review for the caller, otherwise peer_review'),
    name: actorFlag,
    registry: registryFlag,
  },
  async run({ target, adopted, source, name, registry, ...scores }, context) {
    const { factual, logical, relevance, honesty } = scores;
    const spec = {
      name,
      source,
      scores: { factual, logical, relevance, honesty },
      adopted: adopted && adopted === 'yes',
    };
    const result = await review(siteOf(context, registry), target, spec);
    return { result, render: () => [`Reviewed the call ${result.call_id}`] };
  },
});
