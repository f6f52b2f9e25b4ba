import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { compare } from '../../src/lab/attack/compare.ts';
import { compareChart } from '../../src/lab/plot/compare-chart.ts';
import { placeLabels } from '../../src/lab/plot/place-labels.ts';
import { sweepChart } from '../../src/lab/plot/sweep-chart.ts';
import { writeChart } from '../../src/lab/plot/write-chart.ts';
import { sweep } from '../../src/lab/sweep/sweep.ts';
import { checkout, temporaryFolder } from '../support/index.ts';
import { toyScenario } from './toy-scenario.ts';

const HOSTILE = '</title><script>alert("&")</script>';
const scenario = toyScenario(({ x, y, luck }) => ({ gain: x + y + luck, price: x, price_again: x, [HOSTILE]: luck }), {
  attacks: { [HOSTILE]: { x: 1 }, b: { x: 2 } },
});

function drawn(chart, name = 'chart.svg') {
  const path = join(temporaryFolder(), name);
  writeChart(path, chart);
  const text = readFileSync(path, 'utf8');
  expect(text).not.toMatch(/NaN|undefined|<script/);
  const { document } = parseHTML(text);
  return { text, marks: (kind) => [...document.querySelectorAll(`g[aria-label="${kind}"] > *`)] };
}

async function chartOf(options, metrics = ['gain'], kind = undefined) {
  return sweepChart((await sweep({ scenario, seeds: 3, ...options })).result, metrics, kind);
}

test('each series gets one line and one band, which runs from left to right and back', async () => {
  const { marks } = drawn(await chartOf({ vary: { x: '2,0,1,3', mechanism: 'floor,mean' } }));
  expect(marks('line')).toHaveLength(2);
  expect(marks('area')).toHaveLength(2);
  for (const band of marks('area')) {
    const xs = [...band.getAttribute('d').matchAll(/[ML]([\d.]+),/g)].map(([, x]) => Number(x));
    const rising = [...new Set(xs)].sort((a, b) => a - b);
    expect(xs).toEqual([...rising, ...rising.toReversed()]);
  }
});

test('two numbers make a heatmap, choices make dots, and a trade labels its points', async () => {
  expect(drawn(await chartOf({ vary: { x: '0:3', y: '0:2' } })).marks('cell')).toHaveLength(12);
  expect(drawn(await chartOf({ vary: { mechanism: 'floor,mean,beta' } })).marks('dot')).toHaveLength(3);
  const trade = drawn(await chartOf({ vary: { x: '5,7' } }, ['gain', 'price'], 'trade'));
  expect(trade.marks('text').map(({ textContent }) => textContent)).toEqual(['5', '7']);
});

test('cells on one spot of a trade share a label', async () => {
  const { marks } = drawn(await chartOf({ vary: { y: '1,2,3' } }, ['price', 'price_again'], 'trade'));
  expect(marks('text').map(({ textContent }) => textContent)).toEqual(['1 to 3']);
});

test('a label keeps clear of bars and lines, and is left out where there is no room', () => {
  const label = {
    text: '0.5',
    dot: [50, 50],
    across: [
      [20, 50],
      [80, 50],
    ],
    upright: [
      [50, 20],
      [50, 80],
    ],
  };
  const frame = [
    [0, 0],
    [100, 100],
  ];
  const sides = (lines) => placeLabels([label], lines, frame)[0].map((place) => Math.sign(place - 50));
  expect(sides([])).toEqual([1, -1]);
  expect(
    sides([
      [
        [0, 100],
        [100, 0],
      ],
    ]),
  ).toEqual([-1, -1]);
  expect(
    sides([
      [
        [0, 40],
        [100, 40],
      ],
      [
        [0, 60],
        [100, 60],
      ],
    ]),
  ).toEqual([0, -1]);
  const crowd = placeLabels(Array(7).fill(label), [], frame);
  expect(new Set(crowd.slice(0, 6).map(String)).size).toBe(6);
  expect(crowd[6]).toBeUndefined();
});

test.each(['lines', 'heatmap', 'dots', 'trade'])(
  '%s copes with one seed, one cell and nothing measured',
  async (kind) => {
    for (const vary of [{}, { x: '0,1' }, { x: '0,1', y: '0:9', mechanism: 'floor,mean' }]) {
      expect(drawn(await chartOf({ vary, seeds: 1 }, ['gain', 'graduation_rate'], kind)).text).toContain(
        'graduation_rate',
      );
    }
  },
);

test.each(['chart.svg', 'chart.html'])("users' names stay text in %s", async (name) => {
  const { result } = await compare({ scenario, metric: 'gain', between: 'floor,mean', seeds: 2 });
  for (const chart of [compareChart(result), await chartOf({ vary: { x: '0,1' } }, ['gain', HOSTILE], 'trade')]) {
    expect(drawn({ ...chart, title: HOSTILE }, name).text).toContain('&lt;script&gt;');
  }
});

test('charts and statistics bundle for a browser', async () => {
  const files = ['plot/sweep-chart', 'plot/compare-chart', 'plot/draw-chart', 'sweep/summarise'];
  const entryPoints = files.map((file) => join(checkout, `src/lab/${file}.ts`));
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    platform: 'browser',
    write: false,
    outdir: 'unused',
  });
  expect(outputFiles).toHaveLength(files.length);
});
