import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';

import { type ChartKind, sweepChart } from '../../../lab/plot/sweep-chart.ts';
import { describeCell } from '../../../lab/sweep/grid.ts';
import { headlineMetrics } from '../../../lab/sweep/headline.ts';
import type { Cell, SweepResult } from '../../../lab/sweep/result.ts';
import { settingsQuery } from '../../protocol.ts';
import { amend, linkTo } from '../address.ts';
import { useJob, useWork } from '../api.ts';
import { attackPanels, attackRows } from '../attack-rows.ts';
import { t } from '../language.ts';
import { type PageProps, varFlags } from '../page.ts';
import { Chart, SERIES } from '../parts/chart.tsx';
import { plainOptions, Select } from '../parts/controls.tsx';
import { Card, Command, Heading, Legend } from '../parts/layout.tsx';
import { Empty, Loaded, Problem, Waiting } from '../parts/status.tsx';
import { CellTable, MechanismTable } from '../parts/sweep-tables.tsx';

const PANELS = 4;

export function Sweeps(props: PageProps): VNode {
  const { query, catalogue } = props;
  const id = query.id ?? catalogue.sweeps[0];
  const axes = useJob('sweepAxes', {}, catalogue.sweeps.join()).result ?? {};
  return (
    <>
      <Heading
        title={t('Sweeps', '參數掃描')}
        note={t('What a parameter buys and what it costs, over many seeds.', '以大量種子檢驗一項參數的效益與代價。')}
      >
        {id && (
          <Select
            label={t('Sweep', '掃描')}
            value={id}
            options={catalogue.sweeps.map((each) => [
              each,
              axes[each]?.length ? `${axes[each].join(' × ')} · ${each}` : each,
            ])}
            onChange={(value) => location.assign(linkTo('sweeps', { id: value }))}
          />
        )}
      </Heading>
      {id ? (
        <Sweep key={id} id={id} {...props} />
      ) : (
        <Empty title={t('No sweeps yet', '還沒有任何掃描')}>
          <p>{t('Run one in a terminal. It appears here when it ends.', '請在終端機執行，完成後就會出現在這裡。')}</p>
          <Command
            label={t('A curve', '曲線')}
            words={[
              'sweep',
              'adversarial',
              '--vary',
              'same_signal_discount_floor=0,0.1,0.3,0.6,1',
              '--seeds',
              '50',
              ...varFlags(catalogue),
            ]}
          />
          <Command label={t('Attacks', '攻擊')} words={['compare', 'adversarial', ...varFlags(catalogue)]} />
        </Empty>
      )}
    </>
  );
}

function Sweep({ id, ...props }: PageProps & { id: string }): VNode {
  return <Loaded answer={useJob('sweep', { id })}>{(sweep) => <Results sweep={sweep} {...props} />}</Loaded>;
}

function Results({ sweep, query, catalogue }: PageProps & { sweep: SweepResult }): VNode {
  const { scenario, seeds, first_seed, set, cells, varied, best } = sweep;
  const card = catalogue.scenarios.find(({ name }) => name === scenario);
  const names = Object.keys(cells[0]!.metrics);
  const rows = useMemo(() => attackRows(sweep, card, query.metric), [sweep, query.metric]);
  const isComparison = rows.length > 0;
  const byAttack = isComparison && query.chart === undefined;
  const chart = useMemo(() => {
    const asked = query.metric ? [query.metric] : [...new Set(rows.map(({ metric }) => metric))];
    const metrics = headlineMetrics(sweep, asked, PANELS).slice(0, PANELS);
    const whole = sweepChart(sweep, metrics, query.chart as ChartKind | undefined);
    return byAttack ? { ...whole, legend: undefined, panels: attackPanels(rows) } : whole;
  }, [rows, query.chart]);
  const work = useWork('play');
  const usesOwnCode = sweep.sources.length > 0;
  async function open(cell: Cell | undefined): Promise<void> {
    if (cell === undefined || usesOwnCode) return;
    const run = { scenario, seed: String(first_seed), ...settingsQuery({ ...set, ...cell.params }) };
    const made = await work.start(run);
    if (made) location.assign(linkTo('scenarios', { ...run, ...made }));
  }
  const pick = (title: string): unknown =>
    open(cells.find(({ params }) => describeCell(params) === title.split('\n')[0]));
  const series = [...(chart.legend?.color?.domain ?? [])] as string[];

  const fixed = Object.keys(set).length > 0 ? ` ${describeCell(set)}` : '';
  const controls = (
    <div class="controls">
      <Select
        label={t('Metric', '指標')}
        value={query.metric ?? ''}
        options={[['', t('Automatic', '自動')], ...plainOptions(names)]}
        onChange={(metric) => amend({ metric: metric || undefined })}
      />
      <Select
        label={t('Chart', '圖表')}
        value={query.chart ?? ''}
        options={[
          ['', t('Automatic', '自動')],
          ['lines', t('Curves', '曲線')],
          ['heatmap', t('Heatmap', '熱圖')],
          ['dots', t('Dots', '點圖')],
          ['trade', t('Trade-off', '取捨')],
        ]}
        onChange={(kind) => amend({ chart: kind || undefined })}
      />
    </div>
  );
  return (
    <>
      {work.error && <Problem error={work.error} />}
      {usesOwnCode && (
        <p class="note">
          {t(
            'This sweep loaded your own code, so play its runs with vacant demo --load.',
            '這次掃描載入了你自己的程式碼，請改用 vacant demo --load 執行。',
          )}
        </p>
      )}
      {work.busy && <Waiting progress={work.progress} />}
      {isComparison && <MechanismTable rows={rows} onOpen={open} />}
      <Card
        title={
          byAttack
            ? t(`${scenario}, attack by attack`, `${scenario}：各種攻擊`)
            : t(chart.title, `${scenario}：${varied.join('、')}`)
        }
        note={
          t(
            `Means with 95% intervals over ${seeds} seeds. A point opens its run at seed ${first_seed}.`,
            `${seeds} 個種子的平均值與 95% 區間。點選資料點可開啟種子 ${first_seed} 的執行結果。`,
          ) +
          fixed +
          (best ? t(' The best cell is marked.', '最佳組合已標出。') : '')
        }
        action={controls}
      >
        <Legend items={series.map((name, place) => [SERIES[place]!, name])} />
        <div class={byAttack ? 'tiles' : 'panels'}>
          {chart.panels.map(({ title, plots }) => (
            <div key={title} class="scroll">
              <h3>
                <code>{title}</code>
              </h3>
              {plots.map((options, place) => (
                <div key={place} style={{ minWidth: `${(options.marginLeft ?? 0) + 240}px` }}>
                  <Chart
                    label={title}
                    options={
                      options.color?.range ? { ...options, color: { ...options.color, range: SERIES } } : options
                    }
                    onPick={pick}
                  />
                </div>
              ))}
            </div>
          ))}
        </div>
      </Card>
      <CellTable table={chart.table} cells={cells} onOpen={open} />
      <Command
        words={[
          'sql',
          `select * from sweep_cells where sweep = '${sweep.id.replaceAll("'", "''")}'`,
          ...varFlags(catalogue),
        ]}
      />
    </>
  );
}
