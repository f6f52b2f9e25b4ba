import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTable } from '../../src/lab/table/read-table.ts';
import { temporaryFolder } from '../support/index.ts';

const path = join(temporaryFolder(), 'table.csv');

function read(content: string | Uint8Array) {
  writeFileSync(path, content);
  const table = readTable(path, ['floor', 'mechanism', 'ring_size']);
  const rows: unknown[][] = [];
  table.eachRow((cells) => {
    rows.push(cells.slice(0, table.width).map((cell) => (table.isNumber(cell) ? table.number(cell, 'it') : cell)));
  });
  return { header: table.header?.map((heading) => heading.toLowerCase()) ?? null, rows };
}

const CLEAN = 'floor,mechanism\n0.1,floor\n0.25,anchored\n';

test.each<[string, string | Uint8Array]>([
  ['clean', CLEAN],
  ['semicolons and decimal commas', 'floor;mechanism\n0,1;floor\n0,25;anchored'],
  ['quoted decimal commas', 'floor,mechanism\n"0,1",floor\n"0,25",anchored'],
  ['tabs', CLEAN.replaceAll(',', '\t')],
  ['aligned with spaces', 'floor   mechanism\n0.1     floor\n0.25    anchored\n'],
  ['a byte-order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['a title, empty rows and a margin', 'My grid; 2024,,\n,,\n,FLOOR,Mechanism\n,0.1,floor\n\n,,\n,0.25,anchored\n'],
  ['a title that is also a heading', `Floor\n${CLEAN}`],
  ['the header twice', 'floor,mechanism\n0.1,floor\nfloor,mechanism\n0.25,anchored\n'],
])('reads a table with %s', (_, content) => {
  expect(read(content)).toEqual({
    header: ['floor', 'mechanism'],
    rows: [
      [0.1, 'floor'],
      [0.25, 'anchored'],
    ],
  });
});

test('one column keeps its decimal commas, and one of words its header', () => {
  expect(read('floor\n0,1\n0,2\n').rows).toEqual([[0.1], [0.2]]);
  expect(read('mechanism\nfloor\nanchored\n')).toEqual({ header: ['mechanism'], rows: [['floor'], ['anchored']] });
});

test('other cells settle what the comma in 1,000 means', () => {
  expect(read('floor;ring_size\n0.5;1,000\n').rows).toEqual([[0.5, 1000]]);
  expect(read('floor;ring_size\n0,5;1,000\n0,5;1.000\n').rows.map((row) => row[1])).toEqual([1, 1000]);
});

test.each<[string | Uint8Array, RegExp]>([
  ['floor,mechanism\n\n0.1,"a\nb"\n0.2\n', /line 5: the row has 1 cell and the table 2 columns/],
  ['floor,mechanism\n0,1,floor\n', /line 2: the row has 3 cells/],
  ['floor,mechanism\n0.1,"floor\n0.2,anchored\n', /line 2: a quoted cell/],
  ['a,1\nb,c,2\nd,e,3\n', /line 1: the row has 2 cells/],
  ['floor;ring_size\n1;1,000\n', /line 2: it "1,000" may hold a decimal or a thousands comma/],
  [Buffer.from('floor,mechanism\n1,café\n', 'latin1'), /line 2: this is not UTF-8/],
])('names the line of the fault in %j', (content, message) => {
  expect(() => read(content)).toThrow(message);
});
