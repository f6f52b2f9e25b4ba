import type { VNode } from 'preact';
import { amend, linkTo, readAddress } from '../address.ts';
import { useWork } from '../api.ts';
import { t } from '../language.ts';
import type { PageProps } from '../page.ts';
import { Problem } from './status.tsx';

export type Option = [value: string, label: string];

interface SelectProps {
  label: string;
  value: string;
  options: Option[];
  onChange(value: string): void;
}

export function Select({ label, value, options, onChange }: SelectProps): VNode {
  const all: Option[] = options.some(([each]) => each === value) ? options : [[value, value], ...options];
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {all.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function plainOptions(values: readonly string[]): Option[] {
  return values.map((value) => [value, value]);
}

/** Another log starts a fresh view, since what was picked in this one means nothing there. */
export function LogPicker({
  log,
  catalogue,
  live,
}: { log: string; live: Option[] } & Pick<PageProps, 'catalogue'>): VNode {
  const runs = catalogue.logs.map(({ name }): Option => [name, name.replace(/\.jsonl$/, '')]);
  const open = (value: string): void => location.assign(linkTo(readAddress().page, { log: value }));
  return <Select label={t('Log', '紀錄檔')} value={log} options={[...live, ...runs]} onChange={open} />;
}

/** Fills an empty page with a scenario's run. */
export function PlayButton({ scenario }: { scenario: string }): VNode {
  const work = useWork('play');
  return (
    <>
      <button
        type="button"
        class="primary"
        aria-disabled={work.busy}
        onClick={() => work.busy || work.start({ scenario }).then((made) => made && amend(made))}
      >
        {t(`Run ${scenario}`, `執行 ${scenario}`)}
      </button>
      {work.error && <Problem error={work.error} />}
    </>
  );
}
