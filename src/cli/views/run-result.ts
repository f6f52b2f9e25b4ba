import type { RunResult } from '../../scenarios/result.ts';
import type { MetricValue } from '../../scenarios/scenario.ts';
import { bold, dim, red, table, type View } from '../command.ts';
import type { Cell } from '../output/view.ts';
import { IMPORTED_NOTE } from './imported-note.ts';

const MOST_ROWS = 20;

export function* runResultView({ name, seed, vacants, reputation, metrics, logbook_chains_ok, log }: RunResult): View {
  yield [bold(name ?? 'log'), seed === null ? '' : `, seed ${seed}`, `: ${log.events.toLocaleString('en')} events`];
  if (log.imported) yield IMPORTED_NOTE;
  yield '';
  const ranked = Object.entries(reputation).sort(([, a], [, b]) => a.rank - b.rank);
  const showsState = ranked.some(([label]) => vacants[label]!.state !== 'ACTIVE');
  const rows = ranked.slice(0, MOST_ROWS).map(([label, report]): Cell[] => {
    const { rank, ucb, factual, logical, relevance, honesty, adoption } = report;
    const means = [factual, logical, relevance, honesty, adoption].map(({ mean }) => mean);
    return [rank, label, ...(showsState ? [vacants[label]!.state] : []), ucb, ...means, factual.effective_sample];
  });
  yield table(
    [
      '#',
      'vacant',
      ...(showsState ? ['state'] : []),
      'ucb',
      'factual',
      'logical',
      'relevance',
      'honesty',
      'adoption',
      'sample',
    ],
    rows,
  );
  if (ranked.length > MOST_ROWS) yield dim(`and ${ranked.length - MOST_ROWS} more; --json prints all, with intervals`);
  yield '';
  yield table(
    [],
    Object.entries(metrics).map(([metric, value]) => [
      dim(metric),
      value === null ? dim('not measured') : metricText(value),
    ]),
  );
  yield '';
  if (!logbook_chains_ok) yield red('A logbook has a gap.');
  if (log.path !== null) yield [dim('log   '), log.path];
  if (log.root !== null) yield [dim('root  '), log.root];
}

export function metricText(value: MetricValue): string {
  if (typeof value === 'number') return String(Math.round(value * 1000) / 1000);
  if (value === null || typeof value !== 'object') return String(value);
  if (!Array.isArray(value)) {
    return Object.entries(value)
      .map(([key, part]) => `${key}: ${metricText(part)}`)
      .join(', ');
  }
  return [...value.slice(0, MOST_ROWS).map(metricText), ...(value.length > MOST_ROWS ? ['…'] : [])].join(' ');
}
