import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { DIMENSIONS } from '../../../projections/reputation/dimensions.ts';
import { LIVE, type Query, settingsIn } from '../../protocol.ts';
import { amend } from '../address.ts';
import { useJob } from '../api.ts';
import { count, decimal, t, term } from '../language.ts';
import { logArgument, type PageProps, setFlags, stampOf } from '../page.ts';
import { Command, Figure, Table } from './layout.tsx';
import { Loaded, Shown } from './status.tsx';
import { Interval } from './vacant-table.tsx';

type Props = PageProps & { reading: Query };

/** Opens over the page while the address names a vacant. `reading` is the query of the snapshot under it. */
export function Explanation(props: Props): VNode | null {
  return props.query.vacant === undefined ? null : <Dialog key={props.query.vacant} {...props} />;
}

function Dialog({ query: { vacant = '' }, reading, catalogue, pulse }: Props): VNode {
  const { log = LIVE, until } = reading;
  const answer = useJob('explanation', { ...reading, vacant }, stampOf(log, pulse));
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current!.showModal(), []);
  const flags = [...setFlags(settingsIn(reading)), ...(until ? ['--until', until] : [])];
  return (
    <dialog ref={dialog} aria-label={vacant} onClose={() => amend({ vacant: undefined })}>
      <header>
        <h2>{t(`Why ${vacant} has this score`, `${vacant} 的分數由來`)}</h2>
        <button type="button" onClick={() => dialog.current!.close()}>
          {t('Close', '關閉')}
        </button>
      </header>
      <Loaded answer={answer}>
        {({ vacant_id, mechanism, reputation, priors, reviews, total }) => (
          <>
            <code class="faint">{vacant_id}</code>
            <div class="figures">
              <Figure label={t('Mean', '平均值')} value={decimal(reputation.mean)} />
              <Figure label="UCB" value={decimal(reputation.ucb)} />
              <Figure label={t('Pieces of evidence', '證據筆數')} value={count(total)} />
              <Figure label={t('Mechanism', '計分機制')} value={mechanism} />
            </div>
            <Table
              head={[
                t('Dimension', '面向'),
                t('Mean', '平均值'),
                t('95% interval', '95% 區間'),
                t('Prior α, β', '先驗 α、β'),
                t('Effective sample', '有效樣本數'),
              ]}
            >
              {DIMENSIONS.map((name) => (
                <tr key={name}>
                  <th scope="row">{term(name)}</th>
                  <td>
                    <Interval report={reputation[name]} />
                  </td>
                  <td>{reputation[name].ci95.map((end) => decimal(end)).join(' – ')}</td>
                  <td>
                    {priors[name]!.alpha}, {priors[name]!.beta}
                  </td>
                  <td>{decimal(reputation[name].effective_sample, 2)}</td>
                </tr>
              ))}
            </Table>
            <Command words={['explain', ...(log === LIVE ? [] : [logArgument(log, catalogue)]), vacant, ...flags]} />
            <h3>{t('Evidence, heaviest first', '證據（權重由高到低）')}</h3>
            <Table
              head={[
                t('Reviewer', '評價者'),
                t('Source', '來源'),
                t('Scores', '評分'),
                t('Weight', '權重'),
                t('Its factors, other than 1', '權重因子（省略 1）'),
              ]}
            >
              {reviews.map(({ position, reviewer, source, dimensions, weight, factors }) => (
                <tr key={position}>
                  <td>{reviewer}</td>
                  <td class="faint">{term(source)}</td>
                  <td>
                    {Object.entries(dimensions)
                      .map(([name, { score }]) => `${term(name)} ${decimal(score, 2)}`)
                      .join(' · ')}
                  </td>
                  <td>
                    <strong>{decimal(weight)}</strong>
                  </td>
                  <td class="faint">
                    {Object.entries(factors)
                      .filter(([, factor]) => factor !== 1)
                      .map(([name, factor]) => `${term(name)} ${decimal(factor, 2)}`)
                      .join(' × ')}
                  </td>
                </tr>
              ))}
            </Table>
            <Shown shown={reviews.length} total={total} />
          </>
        )}
      </Loaded>
    </dialog>
  );
}
