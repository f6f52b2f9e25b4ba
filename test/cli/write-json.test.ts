import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeJson } from '../../src/cli/output/write-json.ts';

function pieces(value, indent = '') {
  const written: string[] = [];
  writeJson(value, (text) => written.push(text), indent);
  return written;
}

test('a value written in pieces equals JSON.stringify', () => {
  const long = 'x'.repeat(70_000);
  fc.assert(
    fc.property(fc.jsonValue(), fc.string(), fc.constantFrom('', '  '), (small, key, indent) => {
      const value = { small, absent: undefined, date: new Date(0), list: [small, undefined, { [key]: long }] };
      expect(pieces(value, indent).length).toBeGreaterThan(1);
      expect(pieces(value, indent).join('')).toBe(JSON.stringify(value, null, indent));
    }),
    { seed: 1 },
  );
});

test('maps, iterables and bigints are written as their plain kin', () => {
  const value = { map: new Map([[2, [1n]]]), lazy: [1, 2].values(), typed: Float64Array.of(0.5), none: new Set() };
  expect(pieces(value).join('')).toBe('{"map":{"2":[1]},"lazy":[1,2],"typed":[0.5],"none":[]}');
});
