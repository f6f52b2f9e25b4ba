import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { DIMENSIONS } from '../../../projections/reputation/dimensions.ts';
import type { PosteriorReport } from '../../../projections/reputation/report.ts';
import type { Snapshot } from '../../jobs/snapshot.ts';
import { amend } from '../address.ts';
import { count, decimal, t, term } from '../language.ts';
import { Badge, Card, Legend, Table } from './layout.tsx';
import { Shown } from './status.tsx';

const PAGE_ROWS = 25;

export function Interval({
  report: {
    mean,
    ci95: [low, high],
    insufficient_data,
  },
}: {
  report: PosteriorReport;
}): VNode {
  const range = `95%: ${decimal(low)} – ${decimal(high)}${insufficient_data ? t(', little data', '，資料不足') : ''}`;
  return (
    <span class={insufficient_data ? 'interval thin' : 'interval'} title={range}>
      {decimal(mean, 2)}
      <span class="track" role="img" aria-label={range}>
        <i style={{ left: `${100 * low}%`, width: `${100 * (high - low)}%` }} />
        <b style={{ left: `${100 * mean}%` }} />
      </span>
    </span>
  );
}

export function VacantTable({ snapshot: { vacants, totals } }: { snapshot: Snapshot }): VNode {
  const [most, setMost] = useState(PAGE_ROWS);
  const [search, setSearch] = useState('');
  const found = vacants.filter(({ key, halo }) =>
    `${key} ${halo?.capabilities} ${halo?.capability_text}`.toLowerCase().includes(search.toLowerCase()),
  );
  const filter = t('Filter by name or halo', '以名稱或光環篩選');
  return (
    <Card
      title={t('Reputation', '信譽')}
      note={t(
        'Ranked by UCB, the mean plus a bonus for uncertainty. Pick a name to see why.',
        '依 UCB（平均值加上不確定性加分）排名。點選名稱可查看分數由來。',
      )}
      action={
        vacants.length > PAGE_ROWS && (
          <input
            type="search"
            aria-label={filter}
            placeholder={filter}
            onInput={({ currentTarget }) => setSearch(currentTarget.value)}
          />
        )
      }
    >
      <Table
        head={[
          '#',
          t('Vacant and halo', 'Vacant 與光環'),
          t('State', '狀態'),
          t('Answers', '回應數'),
          'UCB',
          ...DIMENSIONS.map(term),
        ]}
      >
        {found.slice(0, most).map((row) => (
          <tr key={row.vacant_id} data-vacant={row.key}>
            <td class="faint">{row.rank}</td>
            <th scope="row" class="who">
              <button type="button" class="link" onClick={() => amend({ vacant: row.key })}>
                {row.key}
              </button>
              {row.is_anchor && <span class="badge">{t('anchor', '錨點')}</span>}
              <small title={row.halo ? `${row.halo.capability_text}\n${row.halo.capabilities.join(', ')}` : undefined}>
                {row.halo ? row.halo.capability_text || row.halo.capabilities.join(', ') : t('No halo', '未發布光環')}
              </small>
            </th>
            <td data-label={t('State', '狀態')}>
              <Badge name={row.state} />
            </td>
            <td data-column="answers" data-label={t('Answers', '回應數')}>
              {count(row.answers)}
            </td>
            <td data-column="ucb" data-label="UCB">
              <strong>{decimal(row.ucb)}</strong>
            </td>
            {DIMENSIONS.map((name) => (
              <td key={name} data-label={term(name)}>
                <Interval report={row[name]} />
              </td>
            ))}
          </tr>
        ))}
      </Table>
      <footer>
        <Legend
          items={[
            ['var(--blue)', t('Mean with its 95% interval, from 0 to 1', '平均值與 95% 區間，範圍 0 到 1')],
            ['var(--faint)', t('Little data so far', '資料尚不足'), '○'],
          ]}
        />
        <Shown shown={Math.min(most, found.length)} total={totals.vacants} />
        {found.length > most && (
          <button type="button" onClick={() => setMost(most * 4)}>
            {t('Show more', '顯示更多')}
          </button>
        )}
      </footer>
    </Card>
  );
}
