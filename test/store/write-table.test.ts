import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sqlText, withDatabase } from '../../src/store/sql/database.ts';
import { csvLine, writeParquet } from '../../src/store/sql/write-table.ts';
import { temporaryFolder } from '../support/index.ts';

test('Parquet keeps names, types and nulls', async () => {
  const path = join(temporaryFolder(), "it's.parquet");
  await writeParquet(path, { 'a "b"': 'VARCHAR', seed: 'BIGINT', x: 'DOUBLE', ok: 'BOOLEAN' }, [
    ['=1', 2 ** 53 - 1, 0.1, true],
    [null, 0, undefined, false],
  ]);
  const read = await withDatabase(({ connection }) => connection.runAndReadAll(`from ${sqlText(path)}`));
  expect(read.getRowObjects()).toEqual([
    { 'a "b"': '=1', seed: 2n ** 53n - 1n, x: 0.1, ok: true },
    { 'a "b"': null, seed: 0n, x: null, ok: false },
  ]);
});

test('CSV keeps text as text and numbers as numbers', () => {
  expect(csvLine(['=1+1', '-x', 'a;"b"', -1.5, null, true])).toBe(`"'=1+1","'-x","a;""b""",-1.5,,true\n`);
});
