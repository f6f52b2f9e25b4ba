import { COMPARE_SEEDS, compare } from '../../lab/attack/compare.ts';
import { writeRows } from '../../lab/sweep/write-rows.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { checkOutputs, labFlags, labOptions, outFlag, plotFlag } from '../options/lab.ts';
import { compareView } from '../views/compare.ts';

export default defineCommand({
  details: 'Every mechanism meets every fixed attack on the same seeds. `vacant attack` looks for worse ones.',
  examples: [
    'vacant compare adversarial --seeds 50 --plot table.svg',
    'vacant compare market --mechanisms anchored,mine.ts --attacks sybil,insiders',
  ],
  params: {
    scenario: argument.text('scenario', 'The scenario to play, or the path of your own', { default: 'market' }),
    between: flag.text('mechanisms', 'Names or files, with commas between. Default: all', { placeholder: 'A,B' }),
    attacks: flag.text('attacks', "Default: all of the scenario's", { placeholder: 'A,B' }),
    metric: flag.text('metric', "Default: each attack's own measure of damage", { placeholder: 'METRIC' }),
    seeds: flag.text('seeds', `A count, from seed 1, or a range such as 500:599. Default: ${COMPARE_SEEDS}`, {
      placeholder: 'N',
    }),
    out: outFlag,
    plot: plotFlag,
    ...labFlags,
  },
  async run(values, context) {
    const { out, plot } = values;
    checkOutputs(values);
    const { result, sweep } = await compare({ ...values, ...labOptions(values, context) });
    if (out !== undefined) await writeRows(out, sweep);
    if (plot !== undefined) {
      const { compareChart } = await import('../../lab/plot/compare-chart.ts');
      const { writeChart } = await import('../../lab/plot/write-chart.ts');
      writeChart(plot, compareChart(result));
    }
    return { result, render: () => compareView(result) };
  },
});
