import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sealEnvelope } from '../../src/gate/receipt/dsse.ts';
import { verifyReceipt } from '../../src/gate/receipt/receipt.ts';
import { axisValues } from '../../src/lab/sweep/grid.ts';
import { parseSeeds } from '../../src/lab/sweep/seeds.ts';
import { paramTable } from '../../src/scenarios/plan.ts';
import { readLog } from '../../src/store/follow-log.ts';
import { loadSigner } from '../../src/store/home.ts';
import { fastestCrypto } from '../../src/store/native-crypto.ts';
import { readCheckpoint } from '../../src/store/read-checkpoint.ts';
import { verifyWithRules } from '../../src/store/verify-with-rules.ts';
import { copySamples, READERS } from '../stored/samples.ts';
import { damagedJson, damagedLines, fuzz, reshaped, spliced } from './inputs.ts';

const { folder, home, operator, run } = copySamples();
const scratch = join(folder, 'input');

test.each([
  ['simulated', join(folder, 'seals.jsonl')],
  ['imported', join(folder, 'imported.jsonl')],
  ['live', operator.files.log],
  ['registry', join(home, 'registry/registry.jsonl')],
  ['gate', run.file('log.jsonl')],
])('a damaged %s log never verifies beyond its first changed byte', async (_, path) => {
  const valid = readFileSync(path);
  await fuzz(damagedLines(valid.toString()), async (bytes) => {
    writeFileSync(scratch, bytes);
    const { ok, unsealed_bytes } = await verifyWithRules(scratch);
    const sealed = bytes.subarray(0, ok ? bytes.length - unsealed_bytes : 0);
    expect(sealed.equals(valid.subarray(0, sealed.length))).toBe(true);
    Array.from(readLog(scratch));
  });
});

test.each(READERS)('a damaged stored %s', async (name) => {
  const [path, read] = copySamples().readers[name];
  const damaged = path.endsWith('.jsonl') ? damagedLines : damagedJson;
  await fuzz(damaged(readFileSync(path, 'utf8')), (bytes) => {
    writeFileSync(path, bytes);
    return read();
  });
});

test('a damaged checkpoint passes only if it still names the same root', async () => {
  const { origin, blocks, root } = await verifyWithRules(run.file('log.jsonl'));
  await fuzz(damagedJson(JSON.stringify({ origin, blocks, root })), async (bytes) => {
    writeFileSync(scratch, bytes);
    const checkpoint = readCheckpoint(scratch);
    const { ok } = await verifyWithRules(run.file('log.jsonl'), { checkpoint });
    if (ok) expect(checkpoint).toEqual({ origin, blocks, root });
  });
});

const receipt = readFileSync(run.file('receipt.json'), 'utf8');
const checkReceipt = (text) => verifyReceipt(text, [operator.id], fastestCrypto());
const { statement } = checkReceipt(receipt);

test('a damaged receipt passes only with its statement unchanged', async () => {
  await fuzz(damagedJson(receipt), (bytes) => {
    const result = checkReceipt(bytes.toString());
    if (result.ok) expect(result.statement).toEqual(statement);
    else expect(result.problem.code).toMatch(/^\w+$/);
  });
});

test('a misshapen statement under a good signature never passes with another verdict', async () => {
  const signer = loadSigner(operator);
  await fuzz(reshaped(statement), (text) => {
    const result = checkReceipt(
      JSON.stringify(sealEnvelope(JSON.parse(receipt).payloadType, Buffer.from(text), signer)),
    );
    if (result.ok) expect(result.statement.predicate.verdict).toBe(statement.predicate.verdict);
  });
});

const number = fc.oneof(
  fc.double(),
  fc.integer({ min: -3, max: 20 }),
  fc.constantFrom('', ' ', '1_0', '1e-320', '0x1'),
);
const ranges = fc.oneof(
  fc.array(number, { maxLength: 4 }).map((parts) => parts.join(':')),
  spliced('0:1:0.1,0.5').map(String),
  fc.string(),
);

test("a parameter range gives only values within the parameter's bounds", async () => {
  const table = paramTable();
  await fuzz(fc.tuple(fc.constantFrom(...Object.keys(table)), ranges), ([name, text]) => {
    const { choices, min, max } = table[name];
    const values = axisValues(table, name, text);
    expect(values.length).toBeGreaterThan(0);
    expect(values.every((value) => choices?.includes(value) ?? (value >= min && value <= max))).toBe(true);
  });
});

test('a range of seeds is never empty or inexact', async () => {
  await fuzz(ranges, (text) => {
    const { first, count } = parseSeeds(text);
    expect(count > 0 && Number.isSafeInteger(first + count)).toBe(true);
  });
});
