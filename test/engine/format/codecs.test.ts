import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkShape } from '../../../src/engine/format/check-shape.ts';
import { decodeLine } from '../../../src/engine/format/decode-line.ts';
import { signedBytes, signedBytesOfLine } from '../../../src/engine/format/event-signature.ts';
import { MAX_LINE_BYTES } from '../../../src/engine/format/limits.ts';
import { encodeLine, shapeProblem } from '../../../src/engine/format/line-encoder.ts';
import { QuickDecoder, READ_AHEAD_BYTES } from '../../../src/engine/format/quick-decoder.ts';
import { quickEncoder } from '../../../src/engine/format/quick-encoder.ts';
import { ENTRY, EVENT, LINE } from '../../../src/engine/format/shapes.ts';
import { toDidKey } from '../../../src/log/did-key.ts';
import { cast, header, recordRun } from './sample-run.ts';

const bytesOf = (length) => fc.uint8Array({ minLength: length, maxLength: length }).map((bytes) => Buffer.from(bytes));
const mostly = (usual, ...rare) => fc.oneof({ weight: 6 * rare.length, arbitrary: usual }, ...rare);
const decimals = fc.tuple(fc.integer(), fc.nat(12)).map(([digits, places]) => Number(`${digits}e-${places}`));
const TEXTS = [
  mostly(fc.stringMatching(/^[a-z0-9:/ -]{0,60}$/), fc.string({ unit: 'binary' }), fc.string({ unit: 'binary-ascii' })),
  bytesOf(64).map((bytes) => bytes.toString('base64')),
  bytesOf(32).map((bytes) => bytes.toString('base64')),
  bytesOf(32).map((bytes) => bytes.toString('hex')),
];

/** Made from the table of shapes, so a new event type is covered as soon as it is declared. */
function valuesOf(shape) {
  switch (shape.kind) {
    case 'id':
      return bytesOf(32).map(toDidKey);
    case 'count':
      return mostly(fc.nat(), fc.maxSafeNat(), fc.constantFrom(1e9 - 1, 1e9, 1e15, 1_700_000_000_000));
    case 'number':
      return mostly(decimals, fc.double({ noNaN: true, noDefaultInfinity: true }));
    case 'text': {
      const accepts = shape.accepts ?? (() => true);
      return TEXTS.find((texts) => fc.sample(texts, { seed: 1, numRuns: 20 }).every(accepts)).filter(accepts);
    }
    case 'choice':
      return fc.constantFrom(...shape.values);
    case 'nullable':
      return fc.option(valuesOf(shape.inner));
    case 'list':
      return fc.array(valuesOf(shape.inner), { maxLength: 3 });
    case 'params':
      return fc.dictionary(fc.string(), fc.oneof(decimals, fc.boolean(), fc.string()));
    case 'union':
      return fc.oneof(...[...shape.variants.values()].map(valuesOf));
    case 'object':
      return fc.record(Object.fromEntries(shape.fields.map((field) => [field.name, valuesOf(field.shape)])), {
        requiredKeys: shape.fields.filter(({ optional }) => !optional).map(({ name }) => name),
      });
  }
}

const entries = valuesOf(ENTRY);
const view = new DataView(new ArrayBuffer(1 << 16));

function encodeQuickly(value) {
  const end = quickEncoder(LINE)(view, value, 0, 1 << 15);
  return end < 0 ? undefined : Buffer.from(view.buffer, 0, end).toString();
}

function decodeQuickly(line) {
  return new QuickDecoder(Buffer.concat([line, Buffer.from('\n'), Buffer.alloc(READ_AHEAD_BYTES)])).line(
    0,
    line.length,
  );
}

test('the encoder writes RFC 8785, and both decoders read it back', () => {
  const quick = { encoded: 0, decoded: 0 };
  const roundTrip = (entry) => {
    const canonical = canonicalize(entry);
    const line = Buffer.from(canonical);
    expect(Buffer.from(encodeLine(entry)).toString()).toBe(`${canonical}\n`);
    expect(decodeLine(line)).toEqual(JSON.parse(canonical));
    if (encodeQuickly(entry) === canonical) quick.encoded++;
    const decoded = decodeQuickly(line);
    if (decoded === undefined) return;
    quick.decoded++;
    expect(decoded).toStrictEqual(JSON.parse(canonical));
  };
  fc.assert(fc.property(entries, roundTrip), { seed: 1, numRuns: 3000 });
  expect(Math.min(quick.encoded, quick.decoded)).toBeGreaterThan(1500);
});

test('the quick decoder accepts an edited line only as the plain one does', () => {
  let accepted = 0;
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ...'019-.e,"\\{}[]: é\x7f\0', '00', 'null', '.0'));
  const agrees = (entry, edits) => {
    const text = canonicalize(entry);
    for (const [place, dropped, added] of edits) {
      const at = place % text.length;
      const line = Buffer.from(text.slice(0, at) + added + text.slice(at + dropped));
      const quick = decodeQuickly(line);
      if (quick === undefined) continue;
      accepted++;
      expect(quick).toEqual(decodeLine(line));
    }
  };
  fc.assert(fc.property(entries, fc.array(edit, { minLength: 60, maxLength: 60 }), agrees), { seed: 2, numRuns: 600 });
  expect(accepted).toBeGreaterThan(1000);
});

test('the quick encoder declines whatever the shapes refuse', () => {
  const odd = fc.constantFrom(
    undefined,
    null,
    -1,
    0.5,
    Number.NaN,
    2 ** 53,
    '',
    '\ud800',
    [],
    [undefined],
    {},
    new Map(),
    true,
  );
  const declines = (entry, place, value) => {
    const names = [...Object.keys(entry), 'extra'];
    const changed = { ...entry, [names[place % names.length]]: value };
    const written = encodeQuickly(changed);
    if (written === undefined) return;
    checkShape(LINE, changed);
    expect(written).toBe(canonicalize(changed));
  };
  fc.assert(fc.property(entries, fc.nat(), odd, declines), { seed: 3, numRuns: 3000 });
});

test('the signed bytes are the same from an event and from its line, whatever its text holds', () => {
  const decoy = `,"sig":"${'A'.repeat(86)}==",`;
  const agree = (drawn, sig) => {
    const event = { ...drawn, sig, ...('substrate' in drawn && { substrate: decoy }) };
    const expected = `vacant-event-v1\n${canonicalize({ ...event, sig: undefined })}`;
    expect(Buffer.from(signedBytes(event)).toString()).toBe(expected);
    expect(Buffer.from(signedBytesOfLine(Buffer.from(canonicalize(event)))).toString()).toBe(expected);
  };
  fc.assert(fc.property(valuesOf(EVENT), TEXTS[1], agree), { seed: 4, numRuns: 500 });
});

test('ordinary traffic takes the quick route', () => {
  const lines = recordRun('each', 200).bytes.toString().split('\n').slice(2, 200);
  expect(lines.filter((line) => decodeQuickly(Buffer.from(line)) === undefined)).toEqual([]);
  expect(lines.filter((line) => encodeQuickly(JSON.parse(line)) !== line)).toEqual([]);
});

const beat = { type: 'heartbeat', by: cast(1)[0].id, seq: 1, at: 2, liveness: true, key_in_custody: true };
const beatLine = canonicalize(beat);

test.each([
  [`${beatLine}\r`, 'not_canonical', /CR LF/],
  [`\ufeff${beatLine}`, 'not_json', /byte order mark/],
  [JSON.stringify(beat), 'not_canonical', /RFC 8785/],
  [beatLine.replace('"at":2', '"at":1,"at":2'), 'not_canonical', /RFC 8785/],
  [beatLine.replace('"at":2', '"at":2.5'), 'wrong_type', /^at must be a whole number/],
  [beatLine.replace('"at":2,', ''), 'missing_field', /^at is missing/],
  [beatLine.replace('{', '{"__proto__":1,'), 'unknown_field', /__proto__/],
  [beatLine.replace('heartbeat', '\\u001b[2J'), 'unknown_type', /\\u001b/],
  [canonicalize({ ...header('each'), format: 2, novel: 1 }), 'newer_format', /upgrade/],
  [canonicalize({ ...header('each'), seed: undefined }), 'missing_field', /seed/],
  ['null', 'wrong_type', /object/],
  ['', 'not_json', /JSON/],
  ['['.repeat(200_000) + ']'.repeat(200_000), 'wrong_type', /object/],
  [Buffer.of(0x22, 0xff, 0x22), 'not_utf8', /UTF-8/],
])('bad line %# is named', (line, code, message) => {
  expect(decodeLine(Buffer.from(line))).toEqual({ code, message: expect.stringMatching(message) });
});

test('the line limit is exact for both encoders', () => {
  const { by } = beat;
  const halo = (capability_text) => ({
    type: 'halo.published',
    by,
    seq: 1,
    at: 1,
    version: 1,
    capabilities: [],
    substrates: [],
    capability_text,
  });
  for (const lead of ['', 'é']) {
    const longest = lead + 'x'.repeat(MAX_LINE_BYTES - encodeLine(halo(lead)).length);
    expect(decodeLine(encodeLine(halo(longest)).subarray(0, -1)).capability_text).toBe(longest);
    expect(shapeProblem(halo(`${longest}x`))).toMatch(/longer than the limit/);
  }
});
