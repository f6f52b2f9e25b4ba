import { type PlotOptions, plot } from '@observablehq/plot';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

export const BLUE = 'var(--blue)';
export const ORANGE = 'var(--orange)';

/** The library's series colours, in shades that suit the theme. */
export const SERIES = [BLUE, ORANGE, 'var(--green)', 'var(--purple)', '#e69f00', '#56b4e9', 'var(--faint)'];

interface ChartProps {
  label: string;
  options: PlotOptions;
  /** Hears a click on a mark, by the mark's tooltip. */
  onPick?(title: string): void;
}

/** A plot as wide as its place. */
export function Chart({ label, options, onPick }: ChartProps): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    setWidth(frame.current!.clientWidth);
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry!.contentRect.width)));
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const drawn = plot({
      ...options,
      width,
      figure: false,
      style: { fontSize: '12px', fontFamily: 'inherit', overflow: 'visible' },
    });
    drawn.addEventListener('click', ({ target }) => {
      const title = (target as Element).querySelector(':scope > title')?.textContent;
      if (title) onPick?.(title);
    });
    frame.current!.replaceChildren(drawn);
  }, [options, width]);
  return <div ref={frame} class={onPick ? 'chart pickable' : 'chart'} role="img" aria-label={label} />;
}

export function axis(label: string): { label: string; labelAnchor: 'center'; labelArrow: 'none' } {
  return { label, labelAnchor: 'center', labelArrow: 'none' };
}
