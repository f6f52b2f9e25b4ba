import { parseHTML } from 'linkedom';
import { writeText } from '../sweep/store.ts';
import type { Chart } from './chart.ts';
import { drawChart } from './draw-chart.ts';

const STYLE = `body{font:14px system-ui,sans-serif;margin:1rem;color:#222;background:#fff}
body>svg{max-width:100%;height:auto}
table{border-collapse:collapse;margin:1rem;font-variant-numeric:tabular-nums}
th,td{padding:.25rem .75rem;text-align:left;border-bottom:1px solid #ddd}`;

/** An SVG file, or for `.html` a page that adds the table of numbers. Neither holds a script or fetches anything. */
export function writeChart(path: string, chart: Chart): void {
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><style>${STYLE}</style>`;
  const { document } = parseHTML(`<!doctype html><html lang="en"><head>${head}</head><body></body></html>`);
  const svg = drawChart(chart, document);
  if (!/\.html$/i.test(path)) {
    writeText(path, [svg.outerHTML, '\n']);
    return;
  }
  const add = (parent: Element, name: string): Element => parent.appendChild(document.createElement(name));
  // The document's serialiser leaves a title's text as it is, so no user's text goes there.
  add(document.head, 'title').textContent = 'Vacant';
  document.body.append(svg);
  const table = add(document.body, 'table');
  for (const [place, cells] of chart.table.entries()) {
    const row = add(table, 'tr');
    for (const cell of cells) add(row, place === 0 ? 'th' : 'td').textContent = cell;
  }
  writeText(path, [document.toString(), '\n']);
}
