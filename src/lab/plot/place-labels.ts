import { textWidth } from './chart.ts';

/** In pixels. */
export type Spot = readonly [x: number, y: number];
export type Segment = readonly [from: Spot, to: Spot];

export interface Label {
  text: string;
  dot: Spot;
  /** The interval bars through the dot: left to right, and top to bottom. */
  across: Segment;
  upright: Segment;
}

interface Box {
  centre: Spot;
  /** Half of each side. */
  reach: Spot;
}

export const LABEL_PX = 10;
const CLEARANCE = 2;
const CORNERS: Spot[] = [
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];

/**
 * Centres each label where it touches no line, bar, dot or other label: in a corner of its cross, or else past the end
 * of a bar. One with no such place in the frame gets `undefined`.
 */
export function placeLabels(labels: readonly Label[], lines: readonly Segment[], frame: Segment): (Spot | undefined)[] {
  const strokes = [...lines, ...labels.flatMap(({ across, upright }) => [across, upright])];
  const taken: Box[] = labels.map(({ dot }) => ({ centre: dot, reach: [2, 2] }));
  return labels.map(({ text, dot: [x, y], across: [left, right], upright: [top, bottom] }) => {
    const reach: Spot = [textWidth([text]) / 2 + CLEARANCE, LABEL_PX / 2 + CLEARANCE];
    const [dx, dy] = [reach[0] + 3, reach[1] + 3];
    const centres: Spot[] = [
      ...CORNERS.map(([side, level]): Spot => [x + side * dx, y + level * dy]),
      [x, top[1] - dy],
      [x, bottom[1] + dy],
      [right[0] + dx, y],
      [left[0] - dx, y],
    ];
    const free = centres
      .map((centre) => ({ centre, reach }))
      .find(
        (box) =>
          isInside(box, frame) &&
          !taken.some((other) => overlaps(box, other)) &&
          !strokes.some((stroke) => crosses(stroke, box)),
      );
    if (free !== undefined) taken.push(free);
    return free?.centre;
  });
}

function isInside({ centre, reach }: Box, [low, high]: Segment): boolean {
  return centre.every((middle, axis) => middle - reach[axis]! >= low[axis]! && middle + reach[axis]! <= high[axis]!);
}

function overlaps(a: Box, b: Box): boolean {
  return a.centre.every((middle, axis) => Math.abs(middle - b.centre[axis]!) < a.reach[axis]! + b.reach[axis]!);
}

/** A segment misses a box only if they lie apart along x, along y or along the segment's normal. */
function crosses([[x1, y1], [x2, y2]]: Segment, box: Box): boolean {
  const [width, height] = [Math.abs(x2 - x1), Math.abs(y2 - y1)];
  const offset = (box.centre[0] - x1) * (y2 - y1) - (box.centre[1] - y1) * (x2 - x1);
  return (
    overlaps(box, { centre: [(x1 + x2) / 2, (y1 + y2) / 2], reach: [width / 2, height / 2] }) &&
    Math.abs(offset) <= box.reach[0] * height + box.reach[1] * width
  );
}
