import type { VNode } from 'preact';
import type { RunListing } from '../../../gate/run/report.ts';
import { linkTo } from '../address.ts';
import { useJob } from '../api.ts';
import { dateTime, notMeasured, t, term, valueText } from '../language.ts';
import type { PageProps } from '../page.ts';
import { Badge, Card, Command, Figure, Heading, Table } from '../parts/layout.tsx';
import { Empty, Loaded, Problem, Shown } from '../parts/status.tsx';
import { Verifier } from '../parts/verifier.tsx';

const MOST_LINES = 3000;
const CLAIMS = {
  A: '每次模型呼叫都經過 Vacant，且都對應到提示或工具事件。這些事件是代理人自己的陳述。',
  B: '所有離開圍欄的連線都有紀錄，但無法得知每次模型呼叫的起因。',
  "B'": '只有代理人自述的工具使用紀錄，無法排除其他流量。',
  C: '無法證明任何事：沒有圍欄，也沒有工具事件。',
};

function outcomeOf({ state, verdict }: RunListing): string {
  return state === 'finished' ? (verdict ?? state) : state;
}

export function Runs({ query, pulse }: PageProps): VNode {
  const answer = useJob('gateRuns', {}, pulse.gate);
  return (
    <>
      <Heading
        title={t('Runs', '執行紀錄')}
        note={t(
          "An agent's work reaches your project only if the check passes. The receipt says how much was proven.",
          '代理人的成果必須通過檢查才會進入你的專案；收據會載明證明到什麼程度。',
        )}
      />
      <Loaded answer={answer}>
        {({ runs, damaged, more }) => {
          const id = query.id ?? runs[0]?.run_id;
          return (
            <>
              {damaged.map((message) => (
                <Problem key={message} error={{ code: 'damaged', message }} />
              ))}
              {id === undefined ? (
                <Empty title={t('No gated runs yet', '還沒有任何把關紀錄')}>
                  <Command label={t('Try it, with no key', '免金鑰試用')} words={['demo', 'gate']} />
                  <Command
                    label={t('Gate an agent', '為代理人把關')}
                    words={['run', '--check', 'npm test', '--agent', 'codex', 'Fix the failing test']}
                  />
                </Empty>
              ) : (
                <>
                  <Card
                    title={t('Gated runs', '把關紀錄')}
                    note={more ? t(`The newest ${runs.length}.`, `最新的 ${runs.length} 筆。`) : undefined}
                  >
                    <div class="events">
                      <Table
                        head={[
                          t('Started', '開始時間'),
                          t('Verdict', '判定'),
                          t('Reason', '原因'),
                          t('Level', '等級'),
                          t('Agent', '代理人'),
                          t('Project', '專案'),
                        ]}
                      >
                        {runs.map((run) => (
                          <tr key={run.run_id} aria-current={run.run_id === id}>
                            <td>
                              <a href={linkTo('runs', { id: run.run_id })}>{dateTime(run.started_at)}</a>
                            </td>
                            <td>
                              <Badge name={outcomeOf(run)} />
                            </td>
                            <td>
                              <code>{run.reason}</code>
                            </td>
                            <td>{run.level ?? '–'}</td>
                            <td>{run.agent}</td>
                            <td class="faint">{run.workspace}</td>
                          </tr>
                        ))}
                      </Table>
                    </div>
                  </Card>
                  <Run key={id} id={id} stamp={pulse.gate} />
                </>
              )}
            </>
          );
        }}
      </Loaded>
      <Verifier />
    </>
  );
}

function Run({ id, stamp }: { id: string; stamp: string }): VNode {
  return (
    <Loaded answer={useJob('gateRun', { id }, stamp)}>
      {(run) => (
        <>
          <div class="figures">
            <Figure name="verdict" label={t('Verdict', '判定')} value={term(outcomeOf(run))} note={run.run_id} />
            <Figure name="level" label={t('Level', '等級')} value={run.level ?? '–'} />
            <Figure
              label={t('Model calls', '模型呼叫次數')}
              value={valueText(run.requests_seen)}
              note={run.model ?? undefined}
            />
            <Figure label={t('Files changed', '變更的檔案數')} value={valueText(run.files_changed)} />
          </div>
          <div class="columns">
            <Card title={t('Coverage', '涵蓋範圍')} note={run.level ? t(run.claim!, CLAIMS[run.level]) : undefined}>
              <dl class="pairs">
                {Object.entries(run.coverage).map(([name, holds]) => (
                  <div key={name}>
                    <dt>{term(name)}</dt>
                    <dd data-coverage={name} class={holds === null ? 'faint' : holds ? 'good' : 'bad'}>
                      {holds === null ? `○ ${notMeasured()}` : `${holds ? '✓' : '✕'} ${valueText(holds)}`}
                    </dd>
                  </div>
                ))}
              </dl>
            </Card>
            <Card title={t('Check', '檢查')} note={run.message ?? undefined}>
              {run.check.command && <code>$ {run.check.command}</code>}
              <Output text={run.check_output} />
            </Card>
          </div>
          <Card title={t('Diff', '差異')}>
            <Output text={run.diff} isDiff />
          </Card>
          {run.calls.length > 0 && (
            <Card title={t('Model calls', '模型呼叫')}>
              <div class="events">
                <Table
                  head={[
                    t('Attempt', '嘗試'),
                    t('Model', '模型'),
                    t('Status', '狀態'),
                    t('Tokens in / out', '輸入／輸出 token'),
                    t('ms', '毫秒'),
                    t('Tools', '工具'),
                    t('Explained by', '起因'),
                  ]}
                >
                  {run.calls.map((call, place) => (
                    <tr key={place}>
                      {[
                        call.attempt,
                        call.model,
                        call.status,
                        `${call.input_tokens ?? '–'} / ${call.output_tokens ?? '–'}`,
                        Math.round(call.duration_ms),
                        call.tools?.join(', ') || null,
                        call.explained_by,
                      ].map((value, column) => (
                        <td key={column}>{value ?? '–'}</td>
                      ))}
                    </tr>
                  ))}
                </Table>
              </div>
            </Card>
          )}
          <Command words={['show', run.run_id]} />
        </>
      )}
    </Loaded>
  );
}

function Output({ text, isDiff }: { text: string | null; isDiff?: boolean }): VNode {
  if (!text) return <p class="note">{t('Nothing.', '沒有內容。')}</p>;
  const lines = text.trimEnd().split('\n');
  return (
    <>
      <pre>
        {lines.slice(0, MOST_LINES).map((line, place) => (
          <span key={place} data-sign={isDiff ? line[0] : undefined}>
            {line}
            {'\n'}
          </span>
        ))}
      </pre>
      <Shown shown={Math.min(lines.length, MOST_LINES)} total={lines.length} />
    </>
  );
}
