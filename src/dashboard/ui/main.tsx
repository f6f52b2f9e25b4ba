import { type FunctionComponent, render, type VNode } from 'preact';
import { useEffect, useErrorBoundary, useState } from 'preact/hooks';
import type { Pulse } from '../pulse.ts';
import { amend, linkTo, pocketToken, readAddress } from './address.ts';
import { type Answer, request, useJob } from './api.ts';
import { language, t } from './language.ts';
import type { PageProps } from './page.ts';
import { Adversarial } from './pages/adversarial.tsx';
import { Lineage } from './pages/lineage.tsx';
import { Metrics } from './pages/metrics.tsx';
import { Network } from './pages/network.tsx';
import { Runs } from './pages/runs.tsx';
import { Scenarios } from './pages/scenarios.tsx';
import { Sweeps } from './pages/sweeps.tsx';
import { Loaded, Problem } from './parts/status.tsx';

const PULSE_MS = 500;
const PAGES: [name: string, title: [string, string], page: FunctionComponent<PageProps>][] = [
  ['network', ['Network', '網路'], Network],
  ['scenarios', ['Scenarios', '情境'], Scenarios],
  ['adversarial', ['Adversarial', '對抗'], Adversarial],
  ['lineage', ['Lineage', '血緣'], Lineage],
  ['metrics', ['Metrics', '指標'], Metrics],
  ['sweeps', ['Sweeps', '參數掃描'], Sweeps],
  ['runs', ['Runs', '執行紀錄'], Runs],
];

function usePulse(): Answer<Pulse> {
  const [pulse, setPulse] = useState<Answer<Pulse>>({});
  useEffect(() => {
    async function poll(): Promise<void> {
      const answer = await request<Pulse>('pulse');
      setPulse((before) => {
        const next = { result: answer.result ?? before.result, error: answer.error };
        return JSON.stringify(next) === JSON.stringify(before) ? before : next;
      });
      setTimeout(poll, PULSE_MS);
    }
    void poll();
  }, []);
  return pulse;
}

function choose(preference: 'lang' | 'theme', value: string): void {
  localStorage.setItem(preference, value);
  amend({ [preference]: value }, 'replace');
}

function App(): VNode {
  const { page, query } = readAddress();
  const [name, title, Page] = PAGES.find(([name]) => name === page) ?? PAGES[0]!;
  const pulse = usePulse();
  const systemTheme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const isDark = (query.theme ?? localStorage.getItem('theme') ?? systemTheme) === 'dark';
  const isEnglish = language() === 'en';
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
  document.documentElement.lang = language();
  document.title = `${t(...title)} · Vacant`;
  return (
    <>
      <header class="top">
        <a class="brand" href={linkTo('network')}>
          Vacant
        </a>
        <nav>
          {PAGES.map(([each, words]) => (
            <a key={each} href={linkTo(each)} aria-current={each === name ? 'page' : undefined}>
              {t(...words)}
            </a>
          ))}
        </nav>
        <div class="preferences">
          <button
            type="button"
            class="quiet"
            lang={isEnglish ? 'zh-TW' : 'en'}
            onClick={() => choose('lang', isEnglish ? 'zh-TW' : 'en')}
          >
            {isEnglish ? '繁體中文' : 'English'}
          </button>
          <button type="button" class="quiet" onClick={() => choose('theme', isDark ? 'light' : 'dark')}>
            {isDark ? t('Light', '淺色') : t('Dark', '深色')}
          </button>
        </div>
      </header>
      <main>
        {pulse.error && <Problem error={pulse.error} />}
        {pulse.result && <Content key={name} Page={Page} pulse={pulse.result} />}
      </main>
    </>
  );
}

function Content({ Page, pulse }: { Page: FunctionComponent<PageProps>; pulse: Pulse }): VNode {
  const catalogue = useJob('catalogue', {}, pulse.catalogue);
  const [fault, retry] = useErrorBoundary();
  useEffect(() => void (fault && retry()), [location.hash]);
  if (fault) return <Problem error={{ code: 'failed', message: String(fault) }} />;
  return (
    <Loaded answer={catalogue}>
      {(result) => <Page query={readAddress().query} catalogue={result} pulse={pulse} />}
    </Loaded>
  );
}

function show(): void {
  pocketToken();
  render(<App />, document.body);
}

addEventListener('hashchange', show);
show();
