import type { VNode } from 'preact';
import type { SignalTrace, TracedPair } from '../../jobs/signal-trace.ts';
import { decimal, t, term, valueText } from '../language.ts';
import { Card, Legend } from './layout.tsx';
import { Shown } from './status.tsx';

const LETTERS: Record<string, string> = { same_controller: 'C', same_stylo: 'S', same_substrate: 'M', dissent: 'D' };

/** Signals and discounts are each rounded to six places. */
const ROUNDING = 2e-6;

/** Each signal that would give this discount alone. At the floor there may be several. */
function causesOf({ signals, discount }: TracedPair): string {
  if (discount >= 1) return '';
  return Object.entries(LETTERS)
    .flatMap(([name, letter]) => (1 - (signals[name] ?? 0) <= discount + ROUNDING ? letter : []))
    .join('');
}

function Cell({ pair }: { pair?: TracedPair }): VNode {
  if (pair === undefined) return <td class="none" />;
  const { reviewer, target, reviews, discount, signals } = pair;
  const lines = Object.entries(signals).map(([name, strength]) => `${term(name)}: ${valueText(strength)}`);
  const title = [`${reviewer} → ${target}`, t(`Reviews: ${reviews}`, `評價數：${reviews}`), ...lines].join('\n');
  return (
    <td
      title={title}
      data-pair={`${reviewer} ${target}`}
      class={discount < 1 ? '' : 'faint'}
      style={{ '--lost': `${100 * (1 - discount)}%` }}
    >
      {discount < 1 ? decimal(discount, 2) : '1'}
      <small>{causesOf(pair)}</small>
    </td>
  );
}

export function SignalMap({ trace: { labels, pairs, total } }: { trace: SignalTrace }): VNode {
  const short = (label: string): string => label.replace(/^(\w)[a-z]*_/, '$1');
  return (
    <Card
      title={t('Signal trace', '訊號軌跡')}
      note={t(
        'Rows review columns. A cell shows the weight kept, and the signal that took the rest.',
        '左側為評價者，上方為對象；格內是保有的權重與造成折扣的訊號。',
      )}
    >
      <div class="scroll">
        <table class="heatmap">
          <thead>
            <tr>
              <th scope="col">
                <span>{t('Reviewer ↓', '評價者 ↓')}</span>
              </th>
              {labels.map((label) => (
                <th key={label} scope="col">
                  <abbr title={label}>{short(label)}</abbr>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {labels.map((by) => (
              <tr key={by}>
                <th scope="row" data-short={short(by)}>
                  <span>{by}</span>
                </th>
                {labels.map((of) => (
                  <Cell key={of} pair={pairs.find(({ reviewer, target }) => reviewer === by && target === of)} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="ramp">
        {t('Full weight', '完整權重')} <span /> {t('None left', '全數折扣')} · {t('Blank: no review', '空白：沒有評價')}
      </p>
      <Legend items={Object.entries(LETTERS).map(([name, letter]) => ['var(--ink)', term(name), letter])} />
      <Shown shown={labels.length} total={total} />
    </Card>
  );
}
