import * as Plot from '@observablehq/plot';
import { type Chart, type SizedPlot, textWidth } from './chart.ts';

const SVG = 'http://www.w3.org/2000/svg';
const FONT = 'system-ui, sans-serif';
const MARGIN = 16;
const LINE = 20;
const MAX_WIDTH = 1400;

/** Lays a chart out as one SVG element, in a browser's document or a stand-in for one. */
export function drawChart({ title, notes, legend, panels }: Chart, document: Document): SVGElement {
  const svg = document.createElementNS(SVG, 'svg');
  const set = (element: Element, attributes: Record<string, string | number>): Element => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  };
  const add = (name: string, attributes: Record<string, string | number>, text = ''): void => {
    svg.appendChild(set(document.createElementNS(SVG, name), attributes)).textContent = text;
  };
  /** Returns where the next thing can go. */
  const addPlot = (plot: SizedPlot, x: number, y: number): number => {
    svg.append(set(Plot.plot({ ...plot, document, figure: false }), { x, y, 'font-size': 12, overflow: 'visible' }));
    return y + plot.height;
  };

  add('title', {}, title);
  add('rect', { width: '100%', height: '100%', fill: 'white' });
  let top = MARGIN + LINE;
  add('text', { x: MARGIN, y: top - 4, 'font-size': 16, 'font-weight': 600 }, title);
  for (const note of notes) {
    top += LINE;
    add('text', { x: MARGIN, y: top - 4, 'font-size': 12, fill: '#555' }, note);
  }
  if (legend !== undefined) top = addPlot(legend, MARGIN, top + 4);

  const panelWidth =
    MARGIN + Math.max(0, ...panels.map(({ title, plots }) => Math.max(plots[0]!.width, 1.2 * textWidth([title]))));
  const rows = Math.ceil(panels.length / Math.max(1, Math.floor(MAX_WIDTH / panelWidth)));
  const across = Math.ceil(panels.length / rows) || 1;
  let bottom = top;
  for (const [place, panel] of panels.entries()) {
    if (place % across === 0) top = bottom + LINE + 8;
    const x = MARGIN + (place % across) * panelWidth;
    add('text', { x, y: top, 'font-size': 13, 'font-weight': 600 }, panel.title);
    bottom = Math.max(
      bottom,
      panel.plots.reduce((y, plot) => addPlot(plot, x, y), top + 4),
    );
  }

  const headWidth = Math.max(1.4 * textWidth([title]), textWidth(notes), legend?.width ?? 0);
  const [width, height] = [Math.ceil(MARGIN + Math.max(across * panelWidth, headWidth + MARGIN)), bottom + MARGIN];
  set(svg, {
    xmlns: SVG,
    role: 'img',
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    'font-family': FONT,
    color: '#222',
    fill: '#222',
  });
  return svg;
}
