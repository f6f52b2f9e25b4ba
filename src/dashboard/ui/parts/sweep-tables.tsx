import type { VNode } from 'preact';
import { formatNumber } from '../../../lab/sweep/headline.ts';
import type { Cell } from '../../../lab/sweep/result.ts';
import type { AttackRow } from '../attack-rows.ts';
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

export function MechanismTable({ rows, onOpen }: Opener & { rows: AttackRow[] }): VNode {
  const mechanisms = [...new Set(rows.flatMap(({ cells }) => cells.map(({ params }) => String(params.mechanism))))];
  function entry({ cells, metric, isDamage }: AttackRow, mechanism: string): VNode {
    const cell = cells.find(({ params }) => params.mechanism === mechanism);
    const { mean = null, ci95 } = cell?.metrics[metric] ?? {};
    if (cell === undefined || mean === null)
      return (
        <td key={mechanism} class="faint">
          {notMeasured()}
        </td>
      );
    const alike = rows.flatMap((row) => (row.metric === metric ? row.cells : []));
    const worst = Math.max(...alike.map(({ metrics }) => metrics[metric]?.mean ?? 0));
    const lost = isDamage && mean > 0 ? (60 * mean) / worst : 0;
    return (
      <td key={mechanism} class="shaded" style={{ '--lost': `${lost}%` }}>
        <button type="button" class="link" onClick={() => onOpen(cell)}>
          {formatNumber(mean)}
        </button>
        {ci95 && <small>[{ci95.map(formatNumber).join(', ')}]</small>}
      </td>
    );
  }
  return (
    <Card
      title={t('Mechanisms against attacks', '計分機制對各種攻擊的表現')}
      note={t('Means with 95% intervals. Stronger colour is more damage.', '平均值與 95% 區間；顏色越濃，損害越大。')}
    >
      <Table head={[t('Attack', '攻擊方式'), ...mechanisms]}>
        {rows.map((row) => (
          <tr key={row.name} data-attack={row.name}>
            <th scope="row" class="who">
              {row.name}
              <small>{row.metric}</small>
            </th>
            {mechanisms.map((name) => entry(row, name))}
          </tr>
        ))}
      </Table>
    </Card>
  );
}
