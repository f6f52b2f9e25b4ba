import type { VNode } from 'preact';
import { DAY_MS } from '../../../engine/time.ts';
import type { EventRow } from '../../protocol.ts';
import { count, dateTime, t } from '../language.ts';
import { Table } from './layout.tsx';

function simulatedTime(at: number): string {
  const days = Math.floor(at / DAY_MS);
  return `${days > 0 ? t(`${days}d `, `${days} 天 `) : ''}${new Date(at % DAY_MS).toISOString().slice(11, 19)}`;
}

export function EventList({ events, simulated }: { events: EventRow[]; simulated: boolean }): VNode {
  return (
    <div class="events">
      <Table head={['#', t('Time', '時間'), t('Author', '作者'), t('Event', '事件'), t('Detail', '內容')]}>
        {events.map(({ position, at, by, type, detail }) => (
          <tr key={position}>
            <td class="faint">{count(position)}</td>
            <td class="faint">{simulated ? simulatedTime(at) : dateTime(at)}</td>
            <td>{by}</td>
            <td>
              <code>{type}</code>
            </td>
            <td class="faint detail">{detail}</td>
          </tr>
        ))}
      </Table>
    </div>
  );
}
