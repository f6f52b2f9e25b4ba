import fc from 'fast-check';
import { VacantError } from '../../src/log/vacant-error.ts';

/** FUZZ_RUNS and FUZZ_SEED make a longer or another search. */
export const SEARCH = { numRuns: Number(process.env.FUZZ_RUNS ?? 150), seed: Number(process.env.FUZZ_SEED ?? 1) };

const DEEP = '<deep>';
const AWKWARD = [null, true, 0, -1, 0.5, 2 ** 53, 1e308, '', '\ud800', '\n', '__proto__', 'constructor', DEEP];
/** Objects that cannot be turned into text or that claim a length, as well as empty ones. */
const AWKWARD_OBJECTS = [[], {}, [null], [[]], { toString: 1 }, { length: 1e9 }, [{ toString: 1 }]];
const anyValue = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.constantFrom(...AWKWARD_OBJECTS),
  fc.jsonValue({ maxDepth: 2 }),
);

function pathsIn(value, path = []) {
  const members = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [path, ...members.flatMap(([key, member]) => pathsIn(member, [...path, key]))];
}

function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  copy[key] = replaced(copy[key], rest, replacement);
  return copy;
}

/** The JSON text of a valid value in which one or two members are replaced or dropped. */
export function reshaped(valid: unknown): fc.Arbitrary<string> {
  const edit = fc.tuple(fc.constantFrom(...pathsIn(valid)), fc.option(anyValue, { nil: undefined }));
  return fc.array(edit, { minLength: 1, maxLength: 2 }).map((edits) => {
    const value = edits.reduce((edited, [path, replacement]) => replaced(edited, path, replacement), valid);
    return (JSON.stringify(value) ?? 'null').replace(`"${DEEP}"`, '['.repeat(10_000) + ']'.repeat(10_000));
  });
}

/** Valid text with a stretch cut out, overwritten or repeated, or with its end lost. */
export function spliced(valid: string): fc.Arbitrary<Buffer> {
  const bytes = Buffer.from(valid);
  const place = fc.noBias(fc.nat(bytes.length));
  const piece = place.map((from) => bytes.subarray(from, from + 200));
  const insert = fc.oneof(fc.uint8Array({ maxLength: 3 }), fc.string({ maxLength: 2 }).map(Buffer.from), piece);
  return fc
    .tuple(place, fc.constantFrom(0, 1, 2, 40, bytes.length), insert)
    .map(([at, cut, added]) => Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]));
}

const noise = fc.oneof(fc.uint8Array({ maxLength: 200 }), fc.json()).map((made) => Buffer.from(made));

/** What might stand where this JSON text should. */
export function damagedJson(valid: string): fc.Arbitrary<Buffer> {
  const shapes = reshaped(JSON.parse(valid)).map((text) => Buffer.from(text));
  return fc.oneof({ arbitrary: shapes, weight: 4 }, spliced(valid), noise);
}

/** The same for one line among many. */
export function damagedLines(valid: string): fc.Arbitrary<Buffer> {
  const lines = valid.split('\n');
  const oneLine = fc.noBias(fc.nat(lines.length - 2)).chain((index) => {
    const around = (line) => [
      lines
        .slice(0, index)
        .map((kept) => `${kept}\n`)
        .join(''),
      line,
      `\n${lines.slice(index + 1).join('\n')}`,
    ];
    return damagedJson(lines[index]).map((line) => Buffer.concat(around(line).map((part) => Buffer.from(part))));
  });
  return fc.oneof({ arbitrary: oneLine, weight: 4 }, spliced(valid), noise);
}

/** Every input must give a result or a VacantError, and soon. */
export function fuzz<Input>(inputs: fc.Arbitrary<Input>, read: (input: Input) => unknown): Promise<void> {
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
    } catch (error) {
      if (!(error instanceof VacantError)) throw error;
    }
  });
  return fc.assert(property, { ...SEARCH, timeout: 20_000 });
}
