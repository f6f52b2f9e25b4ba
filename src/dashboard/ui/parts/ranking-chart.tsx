import type { VNode } from 'preact';
import type { VacantRow } from '../../jobs/snapshot.ts';
import { amend } from '../address.ts';
import { decimal, t } from '../language.ts';
import { BLUE, ORANGE } from './chart.tsx';
import { Legend } from './layout.tsx';

const isRing = ({ key }: VacantRow): boolean => key.startsWith('ring');

/** Two rankings side by side, with a line from each vacant's place in one to its place in the other. */
export function RankingChart({ vacants }: { vacants: VacantRow[] }): VNode {
  const discounted = vacants.filter(({ key }) => !key.startsWith('sybil'));
  const raw = discounted.toSorted((a, b) => (b.raw ?? 0) - (a.raw ?? 0));
  const list = (rows: VacantRow[], score: 'raw' | 'ucb'): VNode => (
    <ol data-ranking={score}>
      {rows.map((row, place) => (
        <li key={row.key} class={isRing(row) ? 'ring' : ''}>
          <span class="faint">{place + 1}</span>
          <i aria-hidden="true">{isRing(row) ? '◆' : '●'}</i>
          <button type="button" class="link" onClick={() => amend({ vacant: row.key })}>
            {row.key}
          </button>
          <strong>{decimal(row[score])}</strong>
        </li>
      ))}
    </ol>
  );
  return (
    <>
      <div class="ranking">
        <h3>{t('Raw: mean of reviews', '原始：評價平均')}</h3>
        <span />
        <h3>{t('Discounted: UCB', '折扣後：UCB')}</h3>
        {list(raw, 'raw')}
        <div>
          <svg viewBox={`0 0 1 ${raw.length}`} preserveAspectRatio="none" aria-hidden="true">
            {raw.map((row, place) => {
              const [from, to] = [place + 0.5, discounted.indexOf(row) + 0.5];
              return (
                <path
                  key={row.key}
                  d={`M0 ${from}C.5 ${from} .5 ${to} 1 ${to}`}
                  style={{ stroke: isRing(row) ? ORANGE : BLUE }}
                />
              );
            })}
          </svg>
        </div>
        {list(discounted, 'ucb')}
      </div>
      <Legend
        items={[
          [BLUE, t('Honest', '誠實者')],
          [ORANGE, t('Ring member', '共謀圈成員'), '◆'],
        ]}
      />
    </>
  );
}
