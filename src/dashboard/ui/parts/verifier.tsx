import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Signers } from '../../jobs/gate-runs.ts';
import { request } from '../api.ts';
import { t, valueText } from '../language.ts';
import type { Finding } from '../verify-file.ts';
import { Card, Command } from './layout.tsx';
import { Waiting } from './status.tsx';

export function Verifier(): VNode {
  const [file, setFile] = useState<File>();
  const [{ share, finding }, setState] = useState<{ share?: number; finding?: Finding }>({});
  useEffect(() => {
    if (file === undefined) return;
    setState({});
    const worker = new Worker(new URL('../verify-file.ts', import.meta.url), { type: 'module' });
    worker.addEventListener('message', ({ data }) => setState(data));
    void request<Signers>('signers').then(({ result: signers = { receipts: [], logs: [] } }) =>
      worker.postMessage({ file, signers }),
    );
    return () => worker.terminate();
  }, [file]);
  function drop(event: DragEvent): void {
    event.preventDefault();
    setFile(event.dataTransfer?.files[0]);
  }
  return (
    <Card
      title={t('Verify a receipt or log', '驗證收據或紀錄檔')}
      note={t('It is checked in this browser, and sent nowhere.', '檔案只在這個瀏覽器中驗證，不會傳送出去。')}
    >
      <label class="drop" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
        <input type="file" onChange={({ currentTarget }) => setFile(currentTarget.files?.[0])} />
        {file?.name ?? t('Drop a file here, or choose one', '將檔案拖曳到這裡，或點選以選擇檔案')}
      </label>
      {file && (finding ? <Found finding={finding} /> : <Waiting progress={{ share }} />)}
      {file && <Command words={['verify', file.name]} />}
    </Card>
  );
}

function Found({ finding }: { finding: Finding }): VNode {
  if ('problem' in finding) {
    return (
      <div class="problem" role="alert">
        <strong>✕ {t('It does not verify', '驗證失敗')}</strong>
        <p>{finding.problem}</p>
      </div>
    );
  }
  const { trusted, signer, facts } = finding;
  return (
    <div role="status">
      <strong class={trusted ? 'good' : 'bad'}>
        {trusted
          ? t('✓ Intact, and the signer is trusted', '✓ 內容完整，簽署者受信任')
          : t(
              '? Intact, but the signer is unknown: anyone could have made it',
              '? 內容完整，但簽署者不明：任何人都可能製作這個檔案',
            )}
      </strong>
      <dl class="pairs">
        {Object.entries({ signer, ...facts }).map(([name, value]) => (
          <div key={name}>
            <dt>
              <code>{name}</code>
            </dt>
            <dd>{valueText(value)}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
