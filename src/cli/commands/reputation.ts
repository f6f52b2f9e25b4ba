import { type Standing, standings } from '../../net/actions/reports.ts';
import { DIMENSIONS } from '../../projections/reputation/dimensions.ts';
import type { DimensionReports } from '../../projections/reputation/report.ts';
import { defineCommand, dim, table, type View } from '../command.ts';
import { scoredWorld } from '../options/home-world.ts';
import { rescoreFlag } from '../options/rescoring.ts';
import { registryFlag, siteOf } from '../options/site.ts';
import { optionalSubject, subjectParams } from '../options/subject.ts';
import type { Cell } from '../output/view.ts';

export default defineCommand({
  details:
    'Reads every local logbook and the registry, counts each event once, and trusts the operator. ' +
    '`vacant explain NAME` shows what each review weighed.',
  examples: ['vacant reputation', 'vacant reputation alice | jq .reputation.alice.factual'],
  params: { ...subjectParams, set: rescoreFlag, registry: registryFlag },
  async run(values, context) {
    const name = optionalSubject(values);
    const world = await scoredWorld(siteOf(context, values.registry), values);
    const reputation = standings(world, name === undefined ? undefined : world.named(name));
    return { result: { mechanism: world.mechanism.name, reputation }, render: () => view(reputation) };
  },
});

function* view(reputation: Map<string, Standing>): View {
  if (reputation.size === 0) return yield 'No vacants yet. `vacant init NAME` makes one.';
  const cells = (report: DimensionReports): Cell[] => [
    ...DIMENSIONS.map((dimension) => report[dimension].mean),
    evidenceOf(report),
    DIMENSIONS.every((dimension) => report[dimension].insufficient_data) ? dim('little data') : '',
  ];
  const rows = [...reputation].flatMap(([key, standing]): Cell[][] => [
    [standing.rank, key, standing.state, standing.ucb, ...cells(standing)],
    ...Object.entries(standing.substrates)
      .filter(([, report]) => evidenceOf(report) > 0)
      .map(([substrate, report]) => ['', dim(`  on ${substrate}`), '', '', ...cells(report)]),
  ]);
  yield table(['rank', 'vacant', 'state', 'ucb', ...DIMENSIONS, 'evidence', ''], rows);
}

function evidenceOf(report: DimensionReports): number {
  return Math.max(...DIMENSIONS.map((dimension) => report[dimension].effective_sample));
}
