import { expect, test } from 'vitest';
import { Random } from '../../src/engine/simulator/random.ts';
import { jitterCorrelation, Rhythm } from '../../src/projections/signals/timing.ts';

const INTERVAL = 60_000;
const draws = (name, count) => Array.from({ length: count }, () => Math.floor(2000 * name.next()));
const beats = (delays, phase = 0, interval = INTERVAL) =>
  delays.map((delay, round) => phase + round * interval + delay);

function correlation(first, second) {
  const [a, b] = [first, second].map((times) => {
    const rhythm = new Rhythm();
    for (const at of times) rhythm.add(at, INTERVAL);
    return rhythm;
  });
  return jitterCorrelation(a, b, INTERVAL, 20);
}

const shared = draws(new Random('shared'), 500);
const other = draws(new Random('other'), 500);

test("it is Pearson's correlation of the gaps", () => {
  const gaps = (delays) => delays.slice(1, 50).map((delay, round) => delay - delays[round]);
  const centred = (values) => values.map((value) => value - values.reduce((a, b) => a + b) / values.length);
  const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  const [a, b] = [shared, other].map((delays) => centred(gaps(delays)));
  const expected = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  expect(correlation(beats(shared.slice(0, 50)), beats(other.slice(0, 50)))).toBeCloseTo(expected, 9);
});

test.each([
  ['another phase', beats(shared), beats(shared, 20_000)],
  ['a later start', beats(shared), beats(shared).slice(400)],
  ['pauses', beats(shared).filter((_, round) => round % 37 > 2), beats(shared).filter((_, round) => round % 50 > 9)],
  ['clocks that run slow', beats(shared, 0, 60_400), beats(shared, 500, 60_400)],
])('a shared machine shows through %s', (_, first, second) => {
  expect(correlation(first, second)).toBeGreaterThan(0.99);
  expect(correlation(second, first)).toBeGreaterThan(0.99);
});

test('a common outage does not make strangers correlate', () => {
  const [first, second] = [shared, other].map((delays) => beats(delays.slice(0, 60)).toSpliced(20, 10));
  expect(Math.abs(correlation(first, second))).toBeLessThan(0.5);
});

test('it is not measured under 20 shared beats, or without jitter', () => {
  expect(correlation(beats(shared), beats(shared).slice(0, 21))).toBeCloseTo(1);
  expect(correlation(beats(shared), beats(shared).slice(0, 20))).toBeNull();
  expect(correlation(beats(shared).slice(0, 100), beats(shared).slice(90))).toBeNull();
  expect(correlation(beats(shared), beats(shared.map(() => 0)))).toBeNull();
});
