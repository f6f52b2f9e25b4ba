import { families } from '../../net/actions/reports.ts';
import { readWorld } from '../../net/actions/site.ts';
import type { LineageNode } from '../../projections/lineage.ts';
import { defineCommand, table } from '../command.ts';
import { registryFlag, siteOf } from '../options/site.ts';
import { optionalSubject, subjectParams } from '../options/subject.ts';

export default defineCommand({
  details: 'With a name, that vacant with its ancestors and descendants.',
  examples: ['vacant lineage alice'],
  params: { ...subjectParams, registry: registryFlag },
  async run(values, context) {
    const name = optionalSubject(values);
    const world = await readWorld(siteOf(context, values.registry));
    const vacants = families(world, name === undefined ? undefined : world.named(name));
    const row = ([key, node]: [string, LineageNode]): (string | number)[] => [
      key,
      node.generation,
      node.state,
      node.closed ? `${node.path}, closed` : (node.path ?? 'root'),
      node.parents.join(', '),
      node.custody?.status ?? (node.ancestor_custody_uncertain ? "an ancestor's is uncertain" : ''),
    ];
    const header = ['vacant', 'generation', 'state', 'path', 'parents', 'custody'];
    return { result: { vacants }, render: () => [table(header, [...vacants].map(row))] };
  },
});
