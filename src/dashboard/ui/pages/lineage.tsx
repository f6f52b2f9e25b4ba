import { dot, line, ruleY, text } from '@observablehq/plot';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Relative, Snapshot } from '../../jobs/snapshot.ts';
import { LIVE } from '../../protocol.ts';
import { amend } from '../address.ts';
import { useJob } from '../api.ts';
import { decimal, t, term } from '../language.ts';
import { logArgument, newestLog, type PageProps, stampOf } from '../page.ts';
import { axis, BLUE, Chart, ORANGE } from '../parts/chart.tsx';
import { LogPicker, type Option, PlayButton, Select } from '../parts/controls.tsx';
import { Badge, Card, Command, Heading, Table } from '../parts/layout.tsx';
import { Empty, Loaded, Shown } from '../parts/status.tsx';

const FAMILIES = 8;

export function Lineage(props: PageProps): VNode {
  const log = props.query.log ?? newestLog(props.catalogue, 'self_replication') ?? LIVE;
  return (
    <>
      <Heading
        title={t('Lineage', '血緣')}
        note={t(
          'Individuals end; lineages go on. Parent and child both sign a birth, and no reputation is inherited.',
          '個體會終結，血緣會延續。每次誕生都由親代與子代共同簽章，信譽不會繼承。',
        )}
      >
        <LogPicker log={log} catalogue={props.catalogue} live={[[LIVE, t('Live logbooks', '即時日誌')]]} />
      </Heading>
      <Families key={log} log={log} {...props} />
    </>
  );
}

function Families({ log, query, catalogue, pulse }: PageProps & { log: string }): VNode {
  const answer = useJob('snapshot', { log }, stampOf(log, pulse));
  return (
    <Loaded answer={answer}>
      {(snapshot) => (
        <>
          <Trees snapshot={snapshot} />
          <Command words={log === LIVE ? ['lineage'] : ['replay', logArgument(log, catalogue)]} />
          <Drift snapshot={snapshot} chosen={query.drift} source={log === LIVE ? [] : [logArgument(log, catalogue)]} />
        </>
      )}
    </Loaded>
  );
}

function Trees({ snapshot: { relatives, totals } }: { snapshot: Snapshot }): VNode {
  const [most, setMost] = useState(FAMILIES);
  const children = new Map<string | undefined, Relative[]>();
  for (const each of relatives) children.set(each.parents[0], [...(children.get(each.parents[0]) ?? []), each]);
  const roots = (children.get(undefined) ?? [])
    .filter(({ key, custody }) => children.has(key) || custody !== null)
    .sort((a, b) => (children.get(b.key)?.length ?? 0) - (children.get(a.key)?.length ?? 0));
  if (roots.length === 0) {
    return (
      <Empty title={t('Nobody here has a child yet', '這裡還沒有任何子代')}>
        <p>
          {t(
            'Watch a vacant drift, spawn four children and sink.',
            '看看一個 vacant 如何漂移、繁衍四個子代，最後沉沒。',
          )}
        </p>
        <PlayButton scenario="self_replication" />
      </Empty>
    );
  }
  const branch = (relative: Relative): VNode => (
    <li key={relative.key}>
      <Member relative={relative} />
      {children.has(relative.key) && <ul>{children.get(relative.key)!.map(branch)}</ul>}
    </li>
  );
  return (
    <Card title={t('Family tree', '家族樹')}>
      <ul class="tree scroll">{roots.slice(0, most).map(branch)}</ul>
      {roots.length > most && (
        <button type="button" onClick={() => setMost(most * 4)}>
          {t('Show more', '顯示更多')}
        </button>
      )}
      <Shown shown={relatives.length} total={totals.relatives} />
    </Card>
  );
}

function Member({ relative }: { relative: Relative }): VNode {
  const { key, state, path, closed, custody, parents, ancestor_custody_uncertain } = relative;
  return (
    <div class="member" data-vacant={key} data-state={state}>
      <div>
        <strong>{key}</strong> <Badge name={state} />
      </div>
      <small>{path === null ? t('Root', '始祖') : `${path} · ${term(path)}`}</small>
      {parents.length > 1 && <small>{parents.join(' + ')}</small>}
      {path === 'D2' && !closed && <small class="good">✓ {t('Graduated with the same key', '已畢業，金鑰不變')}</small>}
      {custody && (
        <small class={custody.status === 'key_in_custody' ? 'good' : 'bad'}>
          {term(custody.status)} · {t(`attestations: ${custody.attestations}`, `${custody.attestations} 次證明`)}
        </small>
      )}
      {ancestor_custody_uncertain && (
        <small class="bad">{t("An ancestor's custody is uncertain", '祖先的金鑰保管狀況不明')}</small>
      )}
    </div>
  );
}

interface DriftProps {
  snapshot: Snapshot;
  chosen?: string;
  /** The words that name the log in a command. */
  source: string[];
}

function Drift({ snapshot: { relatives, params }, chosen, source }: DriftProps): VNode | null {
  const tracks = relatives.flatMap(({ key, drift }) =>
    drift.map(({ substrate, epochs }) => ({ name: `${key} · ${substrate}`, key, epochs })),
  );
  const track =
    tracks.find(({ name }) => name === chosen) ?? tracks.toSorted((a, b) => b.epochs.length - a.epochs.length)[0];
  if (track === undefined) return null;
  const epochs = track.epochs.map((epoch, index) => ({ ...epoch, epoch: index + 1 }));
  const threshold = Number(params.drift_threshold);
  const [distance, discount] = [
    t('Distance from the baseline', '與基準的距離'),
    t('Share of evidence kept', '保留的證據比例'),
  ];
  const frame = {
    height: 230,
    marginLeft: 52,
    marginBottom: 40,
    x: {
      ...axis(t('Epoch', '週期')),
      tickFormat: 'd',
      ticks: Math.min(8, epochs.length),
      interval: 1,
      inset: 16,
      type: 'linear',
    },
  } as const;
  const curve = (y: string, colour: string): ReturnType<typeof line | typeof dot>[] => [
    line(epochs, { x: 'epoch', y, stroke: colour, strokeWidth: 2 }),
    dot(epochs, { x: 'epoch', y, fill: colour, r: 3.5 }),
  ];
  const limit = [
    ruleY([threshold], { strokeDasharray: '4 4' }),
    text([threshold], {
      y: (value) => value,
      text: () => `${t('Threshold', '門檻')} ${threshold}`,
      frameAnchor: 'left',
      dx: 6,
      dy: -9,
    }),
  ];
  return (
    <Card
      title={t('STYLO drift', 'STYLO 文風漂移')}
      note={t(
        'The further its style moves from the baseline, the less its earlier evidence counts.',
        '文風離基準越遠，先前的證據就越不算數。',
      )}
      action={
        <Select
          label={t('Vacant and substrate', 'Vacant 與基底模型')}
          value={track.name}
          options={tracks.map(({ name }): Option => [name, name])}
          onChange={(drift) => amend({ drift })}
        />
      }
    >
      <div class="columns">
        <Chart
          label={distance}
          options={{
            ...frame,
            y: { ...axis(distance), grid: true, zero: true, nice: true, ticks: 5 },
            marks: [limit, curve('distance', ORANGE)],
          }}
        />
        <Chart
          label={discount}
          options={{
            ...frame,
            y: { ...axis(discount), grid: true, domain: [0, 1], ticks: 5 },
            marks: curve('discount', BLUE),
          }}
        />
      </div>
      <Table head={[t('Epoch', '週期'), ...epochs.map(({ epoch }) => String(epoch))]}>
        <tr>
          <th scope="row">{t('Distance', '距離')}</th>
          {epochs.map((each) => (
            <td key={each.epoch}>{decimal(each.distance)}</td>
          ))}
        </tr>
        <tr>
          <th scope="row">{t('Discount', '折扣')}</th>
          {epochs.map((each) => (
            <td key={each.epoch} data-epoch={each.epoch}>
              {decimal(each.discount)}
            </td>
          ))}
        </tr>
      </Table>
      <Command words={['explain', ...source, track.key]} />
    </Card>
  );
}
