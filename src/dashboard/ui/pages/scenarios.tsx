import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Param } from '../../../engine/params.ts';
import type { ScenarioCard } from '../../jobs/catalogue.ts';
import { type Query, settingsIn } from '../../protocol.ts';
import { amend, linkTo, readAddress } from '../address.ts';
import { useJob, useWork } from '../api.ts';
import { count, t, valueText } from '../language.ts';
import { logArgument, type PageProps, setFlags, stampOf, varFlags } from '../page.ts';
import { plainOptions, Select } from '../parts/controls.tsx';
import { EventList } from '../parts/event-list.tsx';
import { Explanation } from '../parts/explanation.tsx';
import { Card, Command, Heading } from '../parts/layout.tsx';
import { Loaded, Problem, Waiting } from '../parts/status.tsx';
import { VacantTable } from '../parts/vacant-table.tsx';

const SUMMARIES: Record<string, string> = {
  law_firm: '事務所把工作分派給兩個封閉的子代',
  code_review: '五位水準不一的審查者比賽審查程式碼',
  multilingual_translation: '六位譯者、三種基底模型，其中一位謊報能力',
  self_replication: '始祖文風漂移、繁衍子代，最後沉沒',
  adversarial: '劣質的共謀圈混在誠實者之中互相吹捧',
  market: '上千個 vacant 的市場，有進有出，也有攻擊',
};
const REPLAY_STEPS = 60;
const STEP_MS = 120;

export function Scenarios(props: PageProps): VNode {
  const { query, catalogue } = props;
  const card = catalogue.scenarios.find(({ name }) => name === query.scenario) ?? catalogue.scenarios[0]!;
  const work = useWork('play');
  async function run(event: Event): Promise<void> {
    event.preventDefault();
    if (work.busy) return;
    const made = await work.start({ ...readAddress().query, scenario: card.name });
    if (made) amend({ ...made, scenario: card.name, until: undefined });
  }
  return (
    <>
      <Heading
        title={t('Scenarios', '情境')}
        note={t(
          'One seed and one set of parameters always give the same signed log.',
          '相同的種子與參數，永遠產生相同的簽章紀錄。',
        )}
      />
      <div class="choices">
        {catalogue.scenarios.map(({ name, summary }) => (
          <a key={name} href={linkTo('scenarios', { scenario: name })} aria-current={name === card.name}>
            <strong>{name}</strong>
            <small>{t(summary, SUMMARIES[name] ?? summary)}</small>
          </a>
        ))}
      </div>
      <form class="card" onSubmit={run}>
        <Settings card={card} query={query}>
          <button type="submit" class="primary" aria-disabled={work.busy}>
            {t('Run', '執行')}
          </button>
          {work.busy && (
            <button type="button" onClick={work.stop}>
              {t('Stop', '停止')}
            </button>
          )}
        </Settings>
        <Command
          words={[
            'demo',
            card.name,
            '--seed',
            query.seed || String(card.seed),
            ...setFlags(settingsIn(query)),
            ...varFlags(catalogue),
          ]}
        />
      </form>
      {work.error && <Problem error={work.error} />}
      {work.busy && (
        <Card title={t('Events', '事件')}>
          <Waiting progress={work.progress} />
          <EventList events={work.progress?.events ?? []} simulated />
        </Card>
      )}
      {!work.busy && query.log && <Played key={query.log} log={query.log} {...props} />}
    </>
  );
}

function Settings({ card, query, children }: { card: ScenarioCard; query: Query; children: ComponentChildren }): VNode {
  const seed: Param = { kind: 'integer', default: card.seed, min: 0, max: Number.MAX_SAFE_INTEGER, meaning: '' };
  const fields = (params: [string, Param][]): VNode[] =>
    params.map(([name, param]) => <Field key={name} name={`set.${name}`} label={name} param={param} query={query} />);
  const { mechanism, ...scoring } = card.scoring;
  const own = Object.entries(card.params);
  return (
    <>
      <div class="controls">
        <Field name="seed" label={t('Seed', '種子')} param={seed} query={query} />
        <Field name="set.mechanism" label={t('Mechanism', '計分機制')} param={mechanism!} query={query} />
        {fields(own.slice(0, 3))}
        {children}
      </div>
      <details>
        <summary>{t('More parameters', '更多參數')}</summary>
        <div class="parameters">{fields([...own.slice(3), ...Object.entries(scoring)])}</div>
      </details>
    </>
  );
}

/** A changed field puts the last result away, since the command beside it would no longer give that result. */
function Field({ name, label, param, query }: { name: string; label: string; param: Param; query: Query }): VNode {
  const change = (value: string): void =>
    amend({ [name]: value || undefined, log: undefined, until: undefined }, 'replace');
  const input = useRef<HTMLInputElement>(null);
  const value = query[name] ?? String(param.default);
  // The address sets the field, except while someone is typing in it.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  if (param.kind === 'choice') {
    return <Select label={label} value={value} options={plainOptions(param.choices)} onChange={change} />;
  }
  return (
    <label class="field" title={param.meaning}>
      <span>{label}</span>
      <input
        type="number"
        ref={input}
        min={param.min}
        max={param.max}
        step={param.kind === 'integer' ? 1 : 'any'}
        defaultValue={value}
        onInput={({ currentTarget }) => change(currentTarget.value)}
      />
      <small lang="en">{param.meaning}</small>
    </label>
  );
}

function Played({ log, ...props }: PageProps & { log: string }): VNode {
  const { until } = props.query;
  const answer = useJob('snapshot', { log, until }, stampOf(log, props.pulse));
  const [isPlaying, setPlaying] = useState(false);
  const total = answer.result?.totals.events ?? 0;
  const position = Number(until ?? total);
  const moveTo = (place: number): void => amend({ until: place >= total ? undefined : String(place) }, 'replace');
  useEffect(() => {
    if (!isPlaying || answer.busy) return;
    const next = (position >= total ? 0 : position) + Math.ceil(total / REPLAY_STEPS);
    const timer = setTimeout(() => {
      moveTo(next);
      if (next >= total) setPlaying(false);
    }, STEP_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, answer.busy, position]);
  return (
    <>
      {answer.result && (
        <div class="card timeline">
          <button type="button" onClick={() => setPlaying(!isPlaying)}>
            {isPlaying ? t('Pause', '暫停') : t('Replay', '重播')}
          </button>
          <input
            type="range"
            aria-label={t('Position in the log', '紀錄中的位置')}
            min={0}
            max={total}
            value={position}
            onInput={({ currentTarget }) => moveTo(currentTarget.valueAsNumber)}
          />
          <output>
            {t(`Event ${count(position)} of ${count(total)}`, `第 ${count(position)} 筆，共 ${count(total)} 筆`)}
          </output>
        </div>
      )}
      <Loaded answer={answer}>
        {(snapshot) => (
          <>
            <div class="columns">
              <Card title={t('Metrics', '指標')} note={snapshot.warning}>
                <dl class="pairs">
                  {Object.entries(snapshot.run?.metrics ?? {})
                    .sort((a, b) => placeOf(a[1]) - placeOf(b[1]))
                    .map(([name, value]) => (
                      <div key={name}>
                        <dt>
                          <code>{name}</code>
                        </dt>
                        <dd data-metric={name} class={value === null || typeof value === 'object' ? 'faint' : ''}>
                          {valueText(value)}
                        </dd>
                      </div>
                    ))}
                </dl>
              </Card>
              <div class="filled">
                <Card title={t('Events', '事件')}>
                  <EventList events={snapshot.events} simulated />
                </Card>
              </div>
            </div>
            <VacantTable snapshot={snapshot} />
            <Command words={['replay', logArgument(log, props.catalogue), ...(until ? ['--until', until] : [])]} />
            <Explanation {...props} reading={{ log, until }} />
          </>
        )}
      </Loaded>
    </>
  );
}

/** Single values first, then lists and tables, then what was not measured. */
function placeOf(value: unknown): number {
  return value === null ? 2 : Number(typeof value === 'object');
}
