import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t, term } from '../language.ts';

interface Titled {
  title: string;
  note?: string;
  children?: ComponentChildren;
}

/** The children are the page's controls. */
export function Heading({ title, note, children }: Titled): VNode {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        <p>{note}</p>
      </div>
      {children}
    </div>
  );
}

export function Card({ title, note, action, children }: Titled & { action?: ComponentChildren }): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p class="note">{note}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  );
}

export function Figure({
  name,
  label,
  value,
  note,
}: {
  name?: string;
  label: string;
  value: string;
  note?: string;
}): VNode {
  return (
    <div class="figure">
      <span>{label}</span>
      <strong data-metric={name}>{value}</strong>
      {note && <small>{note}</small>}
    </div>
  );
}

export function Table({ head, children }: { head: string[]; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {head.map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function Badge({ name }: { name: string }): VNode {
  return (
    <span class="badge" data-kind={name}>
      {term(name)}
    </span>
  );
}

export function Legend({ items }: { items: [colour: string, label: string, shape?: string][] }): VNode {
  return (
    <ul class="legend">
      {items.map(([color, label, shape = '●']) => (
        <li key={label}>
          <span style={{ color }} aria-hidden="true">
            {shape}
          </span>{' '}
          {label}
        </li>
      ))}
    </ul>
  );
}

/** A name from a log must stay one word when it is pasted into a shell. */
function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return /^[\w *=.'-]+$/.test(word) ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function Command({ words, label }: { words: string[]; label?: string }): VNode {
  const text = ['vacant', ...words].map(shellWord).join(' ');
  const [copied, setCopied] = useState('');
  return (
    <div class="command">
      <span>{label ?? t('Same data', '相同資料')}</span>
      <code>{text}</code>
      <button
        type="button"
        class="quiet"
        onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}
      >
        {copied === text ? t('Copied', '已複製') : t('Copy', '複製')}
      </button>
    </div>
  );
}
