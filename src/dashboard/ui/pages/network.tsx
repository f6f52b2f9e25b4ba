import type { VNode } from 'preact';
import { LIVE } from '../../protocol.ts';
import { useJob } from '../api.ts';
import { count, t } from '../language.ts';
import { logArgument, newestLog, type PageProps, stampOf } from '../page.ts';
import { LogPicker, PlayButton } from '../parts/controls.tsx';
import { EventList } from '../parts/event-list.tsx';
import { Explanation } from '../parts/explanation.tsx';
import { Card, Command, Figure, Heading } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/status.tsx';
import { VacantTable } from '../parts/vacant-table.tsx';

export function Network(props: PageProps): VNode {
  const { query, catalogue } = props;
  const hasLive = catalogue.logbooks.some((name) => name !== 'operator');
  const log = query.log ?? (hasLive ? LIVE : (newestLog(catalogue) ?? LIVE));
  return (
    <>
      <Heading
        title={t('Network', '網路')}
        note={t(
          'Who is here, what each offers, and how far the signed evidence supports it.',
          '有哪些 vacant、各自提供什麼，以及經簽章的證據能支持到什麼程度。',
        )}
      >
        <LogPicker log={log} catalogue={catalogue} live={[[LIVE, t('Live logbooks', '即時日誌')]]} />
      </Heading>
      <World key={log} log={log} {...props} />
    </>
  );
}

function World({ log, ...props }: PageProps & { log: string }): VNode {
  const answer = useJob('snapshot', { log }, stampOf(log, props.pulse));
  return (
    <Loaded answer={answer}>
      {(snapshot) =>
        snapshot.vacants.length === 0 ? (
          <Beginning />
        ) : (
          <>
            <div class="figures">
              <Figure label={t('Vacants', 'Vacant 數')} value={count(snapshot.totals.vacants)} />
              <Figure name="events" label={t('Events', '事件數')} value={count(snapshot.totals.events)} />
              <Figure
                label={t('Reviews', '評價數')}
                value={count(snapshot.totals.reviews)}
                note={
                  snapshot.run?.imported
                    ? t('Imported: their raters never signed them', '匯入的資料，未經評價者簽章')
                    : undefined
                }
              />
              <Figure label={t('Mechanism', '計分機制')} value={String(snapshot.params.mechanism)} />
            </div>
            <VacantTable snapshot={snapshot} />
            <Card
              title={t('Latest events', '最新事件')}
              note={
                log === LIVE
                  ? t(
                      'New calls appear as they are logged. Heartbeats are left out.',
                      '新的呼叫一寫入日誌就會出現；不列出心跳。',
                    )
                  : undefined
              }
            >
              <EventList events={snapshot.events} simulated={Boolean(snapshot.run?.name)} />
            </Card>
            <Command words={log === LIVE ? ['reputation'] : ['replay', logArgument(log, props.catalogue)]} />
            <Explanation {...props} reading={{ log }} />
          </>
        )
      }
    </Loaded>
  );
}

function Beginning(): VNode {
  return (
    <Empty title={t('No vacants yet', '還沒有任何 vacant')}>
      <p>
        {t(
          'A vacant is an agent with a key, a signed logbook and a reputation. Watch a simulated network, or start one of your own.',
          'Vacant 是擁有金鑰、簽章日誌與信譽的代理人。你可以先看看模擬的網路，或自己建立一個。',
        )}
      </p>
      <PlayButton scenario="code_review" />
      <Command label={t('Make one', '建立')} words={['init', 'alice']} />
      <Command label={t('Serve it', '啟動')} words={['serve', '--port', '8443', '--name', 'alice']} />
      <Command
        label={t('Call it', '呼叫')}
        words={['call', 'alice', 'capability/echo', 'hello', '--endpoint', 'http://localhost:8443']}
      />
    </Empty>
  );
}
