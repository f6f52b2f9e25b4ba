import type { ComponentChildren, VNode } from 'preact';
import type { Failure, Progress } from '../../protocol.ts';
import type { Answer } from '../api.ts';
import { count, t } from '../language.ts';

function wordsFor({ code, message }: Failure): [title: string, text: string] {
  if (code === 'no_token') {
    return [
      t('This needs the token', '需要存取權杖'),
      t('Open the full address that vacant dashboard printed.', '請開啟 vacant dashboard 印出的完整網址。'),
    ];
  }
  if (code === 'offline') {
    return [
      t('The dashboard has stopped', '儀表板已停止'),
      t('Start it again with vacant dashboard.', '請以 vacant dashboard 重新啟動。'),
    ];
  }
  if (code === 'damaged' || /fails verification|damaged/.test(message)) {
    return [t('Damaged: no number is shown from it', '紀錄已損毀，不顯示其中任何數字'), message];
  }
  return [t('That did not work', '無法完成'), message];
}

export function Problem({ error }: { error: Failure }): VNode {
  const [title, text] = wordsFor(error);
  return (
    <div class="problem" role="alert">
      <strong>{title}</strong>
      <p>{text}</p>
    </div>
  );
}

export function Waiting({ progress }: { progress?: Progress }): VNode {
  const events = progress?.position === undefined ? undefined : count(progress.position);
  return (
    <p class="waiting" role="status">
      {progress?.share === undefined ? <progress /> : <progress value={progress.share} />}
      {events === undefined ? t('Working…', '處理中…') : t(`${events} events so far`, `已處理 ${events} 筆事件`)}
    </p>
  );
}

interface LoadedProps<Result> {
  answer: Answer<Result>;
  children: (result: Result) => ComponentChildren;
}

/** An answer that a newer question has overtaken is dimmed until the next one comes. */
export function Loaded<Result>({ answer: { result, error, progress, busy }, children }: LoadedProps<Result>): VNode {
  if (error) return <Problem error={error} />;
  if (result === undefined) return <Waiting progress={progress} />;
  return (
    <div class="stack" aria-busy={busy}>
      {children(result)}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="card empty">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Shown({ shown, total }: { shown: number; total: number }): VNode | null {
  if (shown >= total) return null;
  return (
    <p class="note">
      {t(`Showing ${count(shown)} of ${count(total)}.`, `共 ${count(total)} 筆，顯示其中 ${count(shown)} 筆。`)}
    </p>
  );
}
