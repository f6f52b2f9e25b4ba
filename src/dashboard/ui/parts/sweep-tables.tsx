import type { VNode } from 'preact';
import { formatNumber } from '../../../lab/sweep/headline.ts';
import type { Cell, SweepResult } from '../../../lab/sweep/result.ts';
import type { ScenarioCard } from '../../jobs/catalogue.ts';
import { notMeasured, t } from '../language.ts';
import { Card, Table } from './layout.tsx';
import { Shown } from './status.tsx';

const MOST_CELLS = 500;

interface Opener {
  onOpen(cell: Cell): void;
}

export function CellTable({
  table: [head = [], ...rows],
  cells,
  onOpen,
}: Opener & { table: string[][]; cells: Cell[] }): VNode {
  return (
    <Card title={t('The numbers', '數據')}>
      <div class="events">
        <Table head={[t('Run', '執行'), ...head]}>
          {rows.slice(0, MOST_CELLS).map((row, place) => (
            <tr key={place}>
              <td>
                <button type="button" class="link" onClick={() => onOpen(cells[place]!)}>
                  {t('Open', '開啟')}
                </button>
              </td>
              {row.map((value, column) => (
                <td key={column}>{value}</td>
              ))}
            </tr>
          ))}
        </Table>
      </div>
      <Shown shown={Math.min(rows.length, MOST_CELLS)} total={rows.length} />
    </Card>
  );
}

function attackOf(
  { params: { mechanism: _, ...params } }: Cell,
  sweep: SweepResult,
  card: ScenarioCard,
): string | undefined {
  const played = { ...sweep.set, ...params };
  const named = card.attacks.find(({ set }) =>
    Object.keys({ ...params, ...set }).every((name) => {
      const usual = card.params[name]?.default;
      return (played[name] ?? usual) === (set[name] ?? usual);
    }),
  );
  return named?.name;
}

/** Whether each cell is a mechanism against a named attack, as `vacant compare` makes them. */
export function comparesAttacks(sweep: SweepResult, card: ScenarioCard): boolean {
  return sweep.varied.includes('mechanism') && sweep.cells.every((cell) => attackOf(cell, sweep, card) !== undefined);
}

export function MechanismTable({
  sweep,
  card,
  metric,
  onOpen,
}: Opener & { sweep: SweepResult; card: ScenarioCard; metric: string }): VNode {
  const rows = new Map<string, Cell[]>();
  for (const cell of sweep.cells) {
    const attack = attackOf(cell, sweep, card)!;
    rows.set(attack, [...(rows.get(attack) ?? []), cell]);
  }
  const mechanisms = [...new Set(sweep.cells.map(({ params }) => String(params.mechanism)))];
  const sizeOf = (cell: Cell): number => Math.abs(cell.metrics[metric]?.mean ?? 0);
  const largest = sweep.cells.reduce((most, cell) => Math.max(most, sizeOf(cell)), 0) || 1;
  function entry(cell: Cell | undefined, mechanism: string): VNode {
    const { mean = null, ci95 } = cell?.metrics[metric] ?? {};
    if (cell === undefined || mean === null)
      return (
        <td key={mechanism} class="faint">
          {notMeasured()}
        </td>
      );
    return (
      <td key={mechanism} class="shaded" style={{ '--lost': `${(60 * sizeOf(cell)) / largest}%` }}>
        <button type="button" class="link" onClick={() => onOpen(cell)}>
          {formatNumber(mean)}
        </button>
        <small>{ci95?.map(formatNumber).join(' – ')}</small>
      </td>
    );
  }
  return (
    <Card
      title={t('Mechanisms against attacks', '計分機制對各種攻擊的表現')}
      note={t(
        `${metric}: mean and 95% interval. Stronger colour is further from zero.`,
        `${metric} 的平均值與 95% 區間；顏色越濃，離零越遠。`,
      )}
    >
      <Table head={[t('Attack', '攻擊方式'), ...mechanisms]}>
        {[...rows].slice(0, MOST_CELLS).map(([attack, cells]) => (
          <tr key={attack}>
            <th scope="row">{attack}</th>
            {mechanisms.map((name) =>
              entry(
                cells.find(({ params }) => params.mechanism === name),
                name,
              ),
            )}
          </tr>
        ))}
      </Table>
    </Card>
  );
}
