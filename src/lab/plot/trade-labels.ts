import * as Plot from '@observablehq/plot';
import type { Point } from './panels.ts';
import { LABEL_PX, type Label, placeLabels, type Segment, type Spot } from './place-labels.ts';

/** A cell of a trade chart: its own estimate goes up, and `other` across. */
export type Pair = Point & { other: Point };

/** Names each point of a trade chart by its cell. `pairs` are in the order in which their lines join them. */
export function tradeLabels(pairs: readonly Pair[]): Plot.Markish {
  const stops = stopsOf(pairs);
  const options = { x: ({ other }: Pair) => other.mean, y: 'mean', text: 'text', fill: 'series', fontSize: LABEL_PX };
  // An initializer runs once the scales are known, and so can work in pixels.
  const placed = Plot.initializer(options, (data, facets, _, { x, y }, { width, height, marginLeft, marginBottom }) => {
    const spot = (across: number, up: number): Spot => [x!(across), y!(up)];
    const labels = stops.map(({ text, other, ...own }): Label => {
      const [[left, right], [low, high]] = [endsOf(other), endsOf(own)];
      return {
        text,
        dot: spot(other.mean, own.mean),
        across: [spot(left, own.mean), spot(right, own.mean)],
        upright: [spot(other.mean, high), spot(other.mean, low)],
      };
    });
    const lines = stops.flatMap(({ series }, place): Segment[] =>
      stops[place + 1]?.series === series ? [[labels[place]!.dot, labels[place + 1]!.dot]] : [],
    );
    const centres = placeLabels(labels, lines, [
      [marginLeft, 0],
      [width, height - marginBottom],
    ]);
    const along = (axis: number): Plot.Channel => ({ value: centres.map((centre) => centre?.[axis]), scale: null });
    return { data, facets, channels: { x: along(0), y: along(1) } };
  });
  return Plot.text(stops, placed);
}

function endsOf({ mean, low, high }: Point): [number, number] {
  return Number.isNaN(low) ? [mean, mean] : [low, high];
}

/** Series by series, with one label for each run of cells that lie on the same spot. */
function stopsOf(pairs: readonly Pair[]): (Pair & { text: string })[] {
  const stops: (Pair & { text: string })[] = [];
  const measured = pairs.filter(({ mean, other }) => !Number.isNaN(mean + other.mean));
  for (const pair of measured.sort((a, b) => a.series.localeCompare(b.series))) {
    const last = stops.at(-1);
    if (last?.series !== pair.series || last.mean !== pair.mean || last.other.mean !== pair.other.mean) {
      stops.push({ ...pair, text: String(pair.x) });
    } else last.text = typeof pair.x === 'number' ? `${last.x} to ${pair.x}` : `${last.text}, ${pair.x}`;
  }
  return stops;
}
