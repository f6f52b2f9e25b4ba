import { search } from '../../net/actions/reports.ts';
import { argument, defineCommand, dim, flag, table } from '../command.ts';
import { scoredWorld } from '../options/home-world.ts';
import { rescoreFlag } from '../options/rescoring.ts';
import { registryFlag, siteOf } from '../options/site.ts';

export default defineCommand({
  details: 'Ranks by UCB. If no halo offers exactly that capability, it looks for the words in names and descriptions.',
  examples: ['vacant search capability/echo | jq -r ".results[0].vacant_id"'],
  params: {
    words: argument.text('capability', 'A capability, or words', { repeated: true }),
    substrate: flag.text('substrate', 'Only vacants that accept it, on their record there', { placeholder: 'NAME' }),
    limit: flag.integer('limit', 'The most results to show', { default: 20, min: 1, placeholder: 'N' }),
    set: rescoreFlag,
    registry: registryFlag,
  },
  async run({ words, substrate, limit, set, registry }, context) {
    const capability = words.join(' ');
    const matches = search(await scoredWorld(siteOf(context, registry), { set }), capability, substrate);
    const results = matches.slice(0, limit);
    const rows = results.map(({ rank, label, ucb, insufficient_data, vacant_id, endpoint }) => [
      ...[rank, label === vacant_id ? null : label, ucb, vacant_id, endpoint],
      insufficient_data ? dim('little data') : '',
    ]);
    return {
      result: { capability, total: matches.length, results },
      render: () =>
        rows.length === 0
          ? [`No published halo offers ${capability}.`]
          : [table(['rank', 'label', 'ucb', 'vacant_id', 'endpoint', ''], rows)],
    };
  },
});
