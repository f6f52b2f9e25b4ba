import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ChoiceParam } from '../../../engine/params.ts';
import { settingsQuery } from '../../protocol.ts';
import { amend } from '../address.ts';
import { useJob, useWork } from '../api.ts';
import { decimal, shareText, t } from '../language.ts';
import { logArgument, type PageProps, setFlags } from '../page.ts';
import { plainOptions, Select } from '../parts/controls.tsx';
import { Explanation } from '../parts/explanation.tsx';
import { Card, Command, Figure, Heading } from '../parts/layout.tsx';
import { RankingChart } from '../parts/ranking-chart.tsx';
import { SignalMap } from '../parts/signal-map.tsx';
import { Loaded, Problem, Waiting } from '../parts/status.tsx';

export function Adversarial(props: PageProps): VNode {
  const { query, catalogue, pulse } = props;
  const { attacks, scoring, seed } = catalogue.scenarios.find(({ name }) => name === 'adversarial')!;
  const attack = attacks.find(({ name }) => name === query.attack) ?? attacks[0]!;
  const work = useWork('play');
  const isPlayed = attack.log in pulse.logs;
  useEffect(() => {
    if (!isPlayed) void work.start({ scenario: 'adversarial', ...settingsQuery(attack.set) });
  }, [attack.log, isPlayed]);
  const mechanisms = scoring.mechanism as ChoiceParam;
  const { mechanism = mechanisms.default, floor = String(scoring.same_signal_discount_floor!.default) } = query;
  const floorLabel = t('Discount floor', '折扣下限');
  return (
    <>
      <Heading
        title={t('Adversarial', '對抗')}
        note={t(
          `A ring of poor vacants praises itself among honest ones. Seed ${seed}. The scoring is never told who is who.`,
          `一群劣質的 vacant 結成共謀圈，混在誠實者之中互相吹捧。種子 ${seed}；計分時並不知道誰是誰。`,
        )}
      >
        <div class="controls">
          <Select
            label={t('Attack', '攻擊方式')}
            value={attack.name}
            options={plainOptions(attacks.map(({ name }) => name))}
            onChange={(value) => amend({ attack: value })}
          />
          <Select
            label={t('Mechanism', '計分機制')}
            value={mechanism}
            options={plainOptions(mechanisms.choices)}
            onChange={(value) => amend({ mechanism: value })}
          />
          <label class="field">
            <span>
              {floorLabel} <strong>{decimal(Number(floor), 2)}</strong>
            </span>
            <input
              type="range"
              aria-label={floorLabel}
              min={0}
              max={1}
              step={0.01}
              value={floor}
              onInput={({ currentTarget }) => amend({ floor: currentTarget.value }, 'replace')}
            />
          </label>
        </div>
      </Heading>
      {isPlayed ? (
        <Rescored key={attack.log} log={attack.log} set={{ mechanism, same_signal_discount_floor: floor }} {...props} />
      ) : work.error ? (
        <Problem error={work.error} />
      ) : (
        <Waiting progress={work.progress} />
      )}
    </>
  );
}

function Rescored({ log, set, ...props }: PageProps & { log: string; set: Record<string, string> }): VNode {
  const reading = { log, ...settingsQuery(set) };
  const answer = useJob('snapshot', reading, props.pulse.logs[log]);
  const isTraced = props.query.trace !== undefined;
  return (
    <Loaded answer={answer}>
      {({ run, vacants, trace }) => {
        const figure = (name: string, label: string): VNode => (
          <Figure name={name} label={label} value={shareText(run!.metrics[name])} note={name} />
        );
        const toggle = (
          <button
            type="button"
            class={isTraced ? '' : 'primary'}
            aria-expanded={isTraced}
            onClick={() => amend({ trace: isTraced ? undefined : '1' })}
          >
            {isTraced ? t('Hide signal trace', '隱藏訊號軌跡') : t('Show signal trace', '顯示訊號軌跡')}
          </button>
        );
        return (
          <>
            <div class="figures">
              {figure('non_ring_outrank_ring', t('Every honest vacant outranks the ring', '誠實者全數勝過共謀圈'))}
              {figure('ring_weight_ratio', t('Kept after the discount: ring', '折扣後保留比例：共謀圈'))}
              {figure('honest_weight_retained', t('Kept after the discount: honest', '折扣後保留比例：誠實者'))}
              {figure('ring_signal_strength', t('Weakest signal within the ring', '共謀圈內最弱的訊號'))}
            </div>
            <div class={isTraced ? 'columns' : ''}>
              <Card
                title={t('Raw against discounted ranking', '原始排名與折扣後排名')}
                note={t('The same reviews, counted two ways.', '同一批評價，兩種算法。')}
                action={toggle}
              >
                <RankingChart vacants={vacants} />
              </Card>
              {isTraced && <SignalMap trace={trace} />}
            </div>
            <Command words={['replay', logArgument(log, props.catalogue), ...setFlags(set)]} />
            <Command
              label={t('Raw ranking', '原始排名')}
              words={['replay', logArgument(log, props.catalogue), ...setFlags({ mechanism: 'mean' })]}
            />
            <Explanation {...props} reading={reading} />
          </>
        );
      }}
    </Loaded>
  );
}
