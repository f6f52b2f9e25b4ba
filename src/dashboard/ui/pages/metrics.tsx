import { areaY, dot, line, type Markish } from '@observablehq/plot';
import type { ComponentChildren, VNode } from 'preact';
import type { MetricPoint, MetricSeries } from '../../../lab/metrics/metric-series.ts';
import type { Timing } from '../../jobs/metrics.ts';
import { useJob, useWork } from '../api.ts';
import { compact, dateTime, notMeasured, shareText, t, valueText } from '../language.ts';
import { logArgument, newestLog, type PageProps, stampOf, varFlags } from '../page.ts';
import { axis, BLUE, Chart, SERIES } from '../parts/chart.tsx';
import { LogPicker, type Option, PlayButton } from '../parts/controls.tsx';
import { Command, Heading, Legend } from '../parts/layout.tsx';
import { Empty, Loaded, Problem } from '../parts/status.tsx';

const FRAME = { height: 160, marginLeft: 40, marginBottom: 38, marginTop: 10 };

export function Metrics(props: PageProps): VNode {
  const { query, catalogue } = props;
  const logbooks = catalogue.logbooks.map((name): Option => [`@${name}`, t(`Logbook of ${name}`, `${name} 的日誌`)]);
  const log = query.log ?? newestLog(catalogue) ?? logbooks[0]?.[0];
  return (
    <>
      <Heading
        title={t('Metrics', '指標')}
        note={t(
          'Five come from the log. Three need a clock, and are measured on this machine when you ask.',
          '五項指標來自紀錄檔；另外三項需要計時，按下按鈕後才會在這台電腦上量測。',
        )}
      >
        {log && <LogPicker log={log} catalogue={catalogue} live={logbooks} />}
      </Heading>
      {log ? (
        <Logged key={log} log={log} {...props} />
      ) : (
        <Empty title={t('No log to read yet', '還沒有可讀取的紀錄檔')}>
          <PlayButton scenario="self_replication" />
        </Empty>
      )}
      <Timed {...props} />
    </>
  );
}

interface MetricProps {
  name: string;
  title: string;
  value: unknown;
  unit: string;
  children?: ComponentChildren;
}

function Metric({ name, title, value, unit, children }: MetricProps): VNode {
  const isMeasured = value !== null && value !== undefined;
  return (
    <section class="card metric" aria-label={title}>
      <div>
        <h2>{title}</h2>
        <code class="faint">{name}</code>
      </div>
      <p>
        <strong data-metric={name} class={isMeasured ? '' : 'faint'}>
          {isMeasured ? valueText(value) : notMeasured()}
        </strong>{' '}
        {isMeasured && <span class="note">{unit}</span>}
      </p>
      {children}
    </section>
  );
}

function Logged({ log, catalogue, pulse }: PageProps & { log: string }): VNode {
  const answer = useJob('series', { log }, stampOf(log, pulse));
  return (
    <Loaded answer={answer}>
      {(result) => (
        <>
          <Series {...result} />
          <Command
            words={['metrics', logArgument(log, catalogue), '--log-only', '--points', String(result.series.length)]}
          />
        </>
      )}
    </Loaded>
  );
}

function Series({ metrics, series, log }: MetricSeries): VNode {
  const chart = (label: string, marks: Markish[], domain?: number[]): VNode => (
    <Chart
      label={label}
      options={{
        ...FRAME,
        x: { ...axis(t('Events', '事件數')), domain: [0, log.events], ticks: 3, tickFormat: compact },
        y: {
          label: null,
          grid: true,
          ticks: 4,
          zero: true,
          domain,
          tickFormat: domain ? undefined : (value) => (Number.isInteger(value) ? value : ''),
        },
        marks,
      }}
    />
  );
  const curve = (y: (point: MetricPoint) => number | null | undefined, stroke = BLUE): Markish => [
    line(series, { x: 'position', y, stroke, strokeWidth: 2 }),
    dot(series.slice(-1), { x: 'position', y, fill: stroke, r: 3 }),
  ];
  const share = (
    name: 'cold_start_uplift' | 'same_controller_detection_rate' | 'graduation_rate',
    title: string,
    unit: string,
  ): VNode => (
    <Metric name={name} title={title} value={metrics[name] === null ? null : shareText(metrics[name])} unit={unit}>
      {series.some((point) => point[name] !== null) ? (
        chart(title, [curve((point) => point[name])], [0, 1])
      ) : (
        <p class="note">{t('Nothing in this log gives it a value.', '這份紀錄中沒有可用來計算的事件。')}</p>
      )}
    </Metric>
  );
  const band = areaY(series, {
    x: 'position',
    y1: (point) => point.reputation_distribution?.p10,
    y2: (point) => point.reputation_distribution?.p90,
    fill: BLUE,
    fillOpacity: 0.18,
  });
  const generations = Object.keys(metrics.lineage_depth_distribution);
  const drawn = generations.slice(0, SERIES.length);
  const [reputation, depth] = [t('Reputation distribution', '信譽分布'), t('Lineage depth', '血緣深度')];
  return (
    <div class="tiles lead">
      <Metric
        name="reputation_distribution"
        title={reputation}
        value={metrics.reputation_distribution?.mean}
        unit={t('mean; the band is p10 to p90', '平均值；色帶為 p10 到 p90')}
      >
        {chart(reputation, [band, curve((point) => point.reputation_distribution?.mean)], [0, 1])}
      </Metric>
      {share('cold_start_uplift', t('Cold start', '冷啟動'), t('of calls went to newcomers', '新進者分得的呼叫比例'))}
      {share(
        'same_controller_detection_rate',
        t('Same-controller detection', '同一控制者偵測率'),
        t('of such pairs were flagged', '這類組合被標記的比例'),
      )}
      <Metric
        name="lineage_depth_distribution"
        title={depth}
        value={generations.length}
        unit={t(generations.length === 1 ? 'generation' : 'generations', '個世代')}
      >
        {chart(
          depth,
          drawn.map((name, place) => curve((point) => point.lineage_depth_distribution[name] ?? 0, SERIES[place])),
        )}
        <Legend
          items={drawn.map((name, place) => [
            SERIES[place]!,
            t(`Vacants in generation ${name}`, `第 ${name} 代的數量`),
          ])}
        />
      </Metric>
      {share('graduation_rate', t('Graduation', '畢業率'), t('of closed children graduated', '封閉子代畢業的比例'))}
    </div>
  );
}

function Timed({ catalogue, pulse }: PageProps): VNode {
  const answer = useJob('timings', {}, pulse.timings);
  const history = answer.result ?? [];
  const work = useWork('measure');
  const last = history.at(-1);
  const error = work.error ?? answer.error;
  const tile = (name: Exclude<keyof Timing, 'at'>, title: string, unit: string): VNode => (
    <Metric name={name} title={title} value={last?.[name]} unit={unit}>
      {history.length > 1 && (
        <Chart
          label={title}
          options={{
            ...FRAME,
            x: { ...axis(t('Measured at', '量測時間')), type: 'time', ticks: 3, labelOffset: 44 },
            marginBottom: 48,
            y: { label: null, grid: true, zero: true, ticks: 4, tickFormat: compact },
            marks: [line(history, { x: 'at', y: name, stroke: BLUE, strokeWidth: 2, marker: 'dot' })],
          }}
        />
      )}
    </Metric>
  );
  return (
    <>
      <div class="heading">
        <div>
          <h2>{t('Timed on this machine', '在這台電腦上計時')}</h2>
          <p>
            {last
              ? `${t('Last measured: ', '上次量測：')}${dateTime(last.at)}`
              : t('It takes a few seconds, on throwaway vacants.', '以臨時建立的 vacant 量測，約需數秒。')}
          </p>
        </div>
        <button type="button" class="primary" aria-disabled={work.busy} onClick={() => work.busy || work.start()}>
          {work.busy ? t('Measuring…', '量測中…') : t('Measure now', '立即量測')}
        </button>
      </div>
      {error && <Problem error={error} />}
      <div class="tiles">
        {tile('dispatch_p99_latency', t('Dispatch latency, p99', '派送延遲（p99）'), t('ms', '毫秒'))}
        {tile(
          'signature_verify_throughput',
          t('Signatures verified', '簽章驗證速度'),
          t('a second, on one core', '次／秒（單核心）'),
        )}
        {tile(
          'registry_consistency_under_concurrency',
          t('Registry consistency', '註冊表一致性'),
          t('under concurrent writers', '多方同時寫入時'),
        )}
      </div>
      <Command label={t('From a terminal', '在終端機量測')} words={['metrics', ...varFlags(catalogue)]} />
    </>
  );
}
