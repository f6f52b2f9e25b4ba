import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { choiceParam, integerParam, numberParam } from '../../../src/engine/params.ts';
import { buildGrid } from '../../../src/lab/sweep/grid.ts';
import { readDesign } from '../../../src/lab/sweep/read-design.ts';
import { parseSeeds } from '../../../src/lab/sweep/seeds.ts';
import { temporaryFolder } from '../../support/index.ts';

const table = {
  ring_share: numberParam(0.5, [-1, 1], ''),
  size: integerParam(4, [0, 1e9], ''),
  kind: choiceParam('a', ['a', 'b'], ''),
};

test.each([
  ['0:1:0.1', [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]],
  ['-0.3:0.3:0.1', [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]],
  ['1:0:-0.5', [1, 0.5, 0]],
  ['0:1:0.4', [0, 0.4, 0.8]],
  ['0.05, 0:1:0.5,.5,', [0.05, 0, 0.5, 1]],
])('%s has the values as a person would write them', (axis, values) => {
  expect(buildGrid(table, { vary: { 'Ring-Share': axis } }).cells).toEqual(
    values.map((ring_share) => ({ ring_share })),
  );
});

test('a design is crossed with the axes, and its gaps take the defaults', () => {
  const { cells } = buildGrid(table, { design: [{ size: 1 }, { ring_share: 0 }, { SIZE: '1' }], vary: { kind: true } });
  expect(cells.map(Object.values)).toEqual([
    [1, 0.5, 'a'],
    [1, 0.5, 'b'],
    [4, 0, 'a'],
    [4, 0, 'b'],
  ]);
});

test.each([
  [{ vary: { ring_share: '1:0:0.1' } }, /is empty/],
  [{ vary: { ring_share: '0:0.5' } }, /only its first value/],
  [{ vary: { ring_share: '0:1:0,1' } }, /step other than 0/],
  [{ vary: { ring_share: '0::1' } }, /is no range/],
  [{ vary: { ring_share: '' } }, /has no values/],
  [{ vary: { ring_share: true } }, /needs values/],
  [{ vary: { ring_share: '0:2:1' } }, /from -1 to 1, not "2"/],
  [{ vary: { size: '0:1:0.5' } }, /whole number/],
  [{ vary: { sise: '1' } }, /Did you mean size/],
  [{ vary: { size: '1' }, set: { Size: 2 } }, /size is given twice/],
  [{ vary: { size: '0:1000000000' } }, /limit is 10000/],
  [{ vary: { size: '1:101', ring_share: '0:1:0.01' } }, /10201 cells/],
])('%j is refused', (spec, message) => {
  expect(() => buildGrid(table, spec)).toThrow(message);
});

test('seeds are a count or a range', () => {
  expect([parseSeeds(100), parseSeeds('500:599')]).toEqual([
    { first: 1, count: 100 },
    { first: 500, count: 100 },
  ]);
  for (const bad of ['0', '9:8', '1.5', '-1', '1,2', '']) expect(() => parseSeeds(bad)).toThrow(/seeds/i);
});

function design(text) {
  const path = join(temporaryFolder(), 'design.csv');
  writeFileSync(path, text);
  return readDesign(path, table);
}

test.each([
  'ring_share,size,kind\n0.25,1,a\n0.75,,b\n',
  '\ufeffRing Share;SIZE;Kind\r\n0,25;1;A\r\n;;\r\n0,75;;B',
  'ring_share,Notes,size,kind\n0.25,"low, to start",1,a\n0.75,,4,b\n',
  'My plan\n\nring_share\tsize\tkind\n.25\t1\ta\n0.75\t4\tb\n',
])('a design reads alike as %j', (text) => {
  expect(design(text)).toEqual([
    { ring_share: 0.25, size: 1, kind: 'a' },
    { ring_share: 0.75, size: 4, kind: 'b' },
  ]);
});

test('a design may have one column', () => {
  expect(design('ring_share\n0.1\n0.2\n')).toEqual([{ ring_share: 0.1 }, { ring_share: 0.2 }]);
  expect(design('ring_share\n0,1\n0,2\n')).toEqual([{ ring_share: 0.1 }, { ring_share: 0.2 }]);
  expect(design('kind\na\nb\n')).toEqual([{ kind: 'a' }, { kind: 'b' }]);
});

test.each([
  ['size,kind\n1,a\n2,c\n', /line 3: kind must be one of a, b/],
  ['size,kind\n1,a\nmany,b\n', /line 3: size "many" is not a number/],
  ['size,knid\n1,a\n', /Did you mean kind/],
  ['size,Size\n1,2\n', /two columns for size/],
  ['1,2\n3,4\n', /needs a header/],
  ['size,kind\n', /no rows/],
])('the design %j is refused', (text, message) => {
  expect(() => design(text)).toThrow(message);
});
