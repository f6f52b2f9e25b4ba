import { headlineMetrics } from '../../lab/sweep/headline.ts';
import { DEFAULT_SEEDS, sweep } from '../../lab/sweep/sweep.ts';
import { writeRows } from '../../lab/sweep/write-rows.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { axesFrom, checkOutputs, labFlags, labOptions, outFlag, plotFlag } from '../options/lab.ts';
import { settingsFrom } from '../options/settings.ts';
import { sweepView } from '../views/sweep.ts';

const CHART_METRICS = 6;

export default defineCommand({
  details: 'Every cell plays the same seeds. Finished runs are kept, so the same command resumes an interrupted sweep.',
  examples: [
    'vacant sweep adversarial --vary same_signal_discount_floor=0:1:0.1 --seeds 100 --plot floors.svg',
    "vacant sweep adversarial --vary same_signal_discount_floor=0:1:0.1 --minimize ring_inflation --subject-to 'ring_weight_ratio>=0.2'",
  ],
  params: {
    scenario: argument.text('scenario', 'The scenario to play, or the path of your own'),
    vary: flag.text('vary', 'Values to try: NAME=FROM:TO:STEP, NAME=A,B, or NAME alone for all its choices', {
      repeated: true,
      placeholder: 'NAME=VALUES',
    }),
    design: flag.text('design', 'Takes the cells from a table, a parameter in each column', { placeholder: 'FILE' }),
    seeds: flag.text('seeds', `A count, from seed 1, or a range such as 500:599. Default: ${DEFAULT_SEEDS}`, {
      placeholder: 'N',
    }),
    maximize: flag.text('maximize', 'Names the cell with the highest mean, and confirms it', { placeholder: 'METRIC' }),
    minimize: flag.text('minimize', 'Names the cell with the lowest mean, and confirms it', { placeholder: 'METRIC' }),
    subjectTo: flag.text('subject-to', "A bound that the best cell must meet, such as 'METRIC>=0.5'", {
      repeated: true,
      placeholder: 'BOUND',
    }),
    baseline: flag.text('baseline', 'Compares each cell with its like at this value. Default: with the first cell', {
      repeated: true,
      placeholder: 'NAME=VALUE',
    }),
    metrics: flag.text('metric', 'What the table and the chart show. Default: what moves most', {
      repeated: true,
      placeholder: 'METRIC',
    }),
    out: outFlag,
    plot: plotFlag,
    chart: flag.choice(
      'chart',
      ['lines', 'heatmap', 'dots', 'trade'],
      'Default: whichever fits. trade draws metrics against the second one',
    ),
    ...labFlags,
  },
  async run(values, context) {
    const { out, plot, chart } = values;
    checkOutputs(values);
    const metrics = values.metrics.flatMap((list) => list.split(','));
    const grid = { vary: axesFrom(values.vary), baseline: settingsFrom(values.baseline) };
    const swept = await sweep({ ...values, ...labOptions(values, context), ...grid, metrics });
    const { result } = swept;
    if (out !== undefined) await writeRows(out, swept);
    if (plot !== undefined) {
      const { sweepChart } = await import('../../lab/plot/sweep-chart.ts');
      const { writeChart } = await import('../../lab/plot/write-chart.ts');
      writeChart(plot, sweepChart(result, headlineMetrics(result, metrics, CHART_METRICS), chart));
    }
    const unmet = result.goal !== null && result.best === null;
    if (unmet) context.warn(`No cell both measured ${result.goal!.metric} and met the constraints.`);
    if (result.best?.confirmed === false) context.warn('Fresh seeds did not confirm the best cell. Use more --seeds.');
    return { result, render: () => sweepView(result, metrics), exitCode: unmet ? 1 : 0 };
  },
});
