import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auditLog } from '../../../src/engine/format/audit-log.ts';
import { cite, signEvent } from '../../../src/engine/format/event-signature.ts';
import { ENTRIES_PER_BLOCK } from '../../../src/engine/format/limits.ts';
import { encodeLine } from '../../../src/engine/format/line-encoder.ts';
import { sealTree } from '../../../src/log/checkpoint.ts';
import { appendLeaf, EMPTY_TREE, leafHash } from '../../../src/log/merkle-tree.ts';
import { cast, crypto, header, recordRun, sealer, signerNamed } from './sample-run.ts';

const audit = (bytes, options?) => auditLog([Buffer.from(bytes)], crypto, options);
const linesOf = (bytes) => bytes.toString().split(/(?<=\n)/);

/** Seals whatever it is given, as a dishonest holder of the log's key could. */
function sealed(blocks, signer = sealer) {
  let tree = EMPTY_TREE;
  const parts = blocks.flatMap((lines) => {
    const block = Buffer.concat(lines.map(encodeLine));
    tree = appendLeaf(crypto, tree, leafHash(crypto, block));
    return [block, encodeLine(sealTree(crypto, signer, blocks[0][0].origin, tree))];
  });
  return Buffer.concat(parts);
}

function finished(sign, entries, signer?) {
  const end = { type: 'run.finished', events: entries.length };
  return sealed([[header(sign), ...entries.slice(0, 3)], entries.slice(3, 6), [...entries.slice(6), end]], signer);
}

describe.each(['each', 'seals'])('a finished log with sign: %s', (sign) => {
  const { entries } = recordRun(sign, 8);
  const bytes = finished(sign, entries);
  const lines = linesOf(bytes);
  const isSeal = (line) => line.includes('log.sealed');
  const blockStart = (line) => lines.slice(0, line - 1).findLastIndex(isSeal) + 2;

  async function expectFailure(damaged, line, what, options?) {
    const { ok, problem } = await audit(damaged, options);
    expect(ok, what).toBe(false);
    // Without signatures, a changed author shows only at that author's next event.
    if (problem.code !== 'line_out_of_place') expect(problem.line, what).toBeLessThanOrEqual(line);
    expect(blockStart(problem.line), what).toBe(blockStart(line));
    expect(problem.byte_offset, what).toBe(Buffer.byteLength(lines.slice(0, problem.line - 1).join('')));
    return problem;
  }

  test('verifies, in chunks of any size', async () => {
    const whole = await audit(bytes);
    expect(whole).toMatchObject({ ok: true, events: 8, blocks: 3, finished: true, sign });
    expect(whole.checked.signatures).toBe(sign === 'each');
    const agrees = async (size) => {
      const chunks = Array.from({ length: bytes.length / size + 1 }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      expect(await auditLog(chunks, crypto)).toEqual(whole);
    };
    await fc.assert(fc.asyncProperty(fc.integer({ min: 1, max: 700 }), agrees), {
      seed: 1,
      numRuns: 30,
      examples: [[1]],
    });
  });

  test('fails at every changed byte', async () => {
    for (let at = 0, line = 1; at < bytes.length; line += bytes[at++] === 0x0a ? 1 : 0) {
      const problem = await expectFailure(bytes.with(at, bytes[at] ^ (1 << (at % 8))), line, `byte ${at}`);
      if (sign === 'each' && line > 1) expect(problem.line, `byte ${at}`).toBe(line);
    }
  });

  test('fails at every cut', async () => {
    for (let at = 0, line = 1; at < bytes.length; line += bytes[at++] === 0x0a ? 1 : 0) {
      await expectFailure(bytes.subarray(0, at), line, `cut at ${at}`, { signatures: false });
    }
  });

  test('fails at every dropped or doubled line and swapped pair, within the block', async () => {
    const blockOf = (line) => lines.slice(0, line - 1).filter(isSeal).length;
    for (const [at, line] of lines.entries()) {
      const swaps = lines.slice(at + 1).map((other, gap) => lines.with(at, other).with(at + 1 + gap, line));
      for (const damaged of [lines.toSpliced(at, 1), lines.toSpliced(at, 0, line), ...swaps]) {
        const { ok, problem } = await audit(damaged.join(''));
        expect(ok).toBe(false);
        // Without its seal, a block runs on into the next.
        expect([0, isSeal(line) ? 1 : 0], `line ${at + 1}`).toContain(blockOf(problem.line) - blockOf(at + 1));
      }
    }
  });

  test('fails with anything after its end, or sealed by another key', async () => {
    for (const extra of ['\n', ' ', lines[1], lines.at(-1)]) {
      expect((await audit(bytes + extra)).problem).toMatchObject({ code: 'after_finish', line: lines.length + 1 });
    }
    expect((await audit(finished(sign, entries, signerNamed('other')))).problem).toMatchObject({
      code: 'bad_seal',
      line: 5,
    });
  });
});

test('a run without its last block fails', async () => {
  const lines = linesOf(recordRun('seals', ENTRIES_PER_BLOCK + 5).bytes);
  expect(await audit(lines.slice(0, ENTRIES_PER_BLOCK + 2).join(''))).toMatchObject({
    events: ENTRIES_PER_BLOCK,
    problem: { code: 'log_cut', line: ENTRIES_PER_BLOCK + 3 },
  });
});

const signed = recordRun('each', 8).entries;
const resign = (event) =>
  signEvent(
    event,
    cast(3).find(({ id }) => id === event.by),
  );

test.each([
  ['bad_signature', (answer) => ({ ...answer, outcome: 'failed' })],
  ['signature_missing', (answer) => ({ ...answer, sig: undefined })],
  ['digest_missing', (answer) => resign({ ...answer, call: { ...answer.call, sha256: undefined } })],
  ['wrong_digest', (answer) => resign({ ...answer, call: { ...answer.call, sha256: '0'.repeat(64) } })],
  ['citation_unknown', (answer) => resign({ ...answer, call: cite(signed[7], crypto) })],
  ['bad_signature', (answer) => ({ type: 'received', at: 1, event: { ...answer, at: 1 } })],
  ['second_header', () => header('each')],
])('the sealer cannot hide %s', async (code, alter) => {
  expect((await audit(finished('each', signed.with(2, alter(signed[2]))))).problem).toMatchObject({ code, line: 4 });
});

test('rules see sound entries only, up to `until`, and their refusal is placed', async () => {
  const seen = [];
  const rules = () => (_, position) => {
    seen.push(position);
    return position === 5 ? { refused: 'no', message: 'No' } : undefined;
  };
  expect((await audit(finished('each', signed), { rules })).problem).toMatchObject({ code: 'no', line: 7 });
  expect(await audit(finished('each', signed), { rules, until: 2 })).toMatchObject({ ok: true, events: 8 });
  await audit(finished('each', signed.with(3, { ...signed[3], at: 0 })), { rules });
  expect(seen).toEqual([1, 2, 3, 4, 5, 1, 2, 1, 2, 3]);
});

test('a kept checkpoint exposes a cut or rewritten live log', async () => {
  const opened = { type: 'log.opened', format: 1, origin: 'live', key: sealer.id, sign: 'each' };
  const live = (...blocks) => sealed([[opened], ...blocks]);
  const { origin, blocks, root } = await audit(live([signed[0]]));
  const codeOf = async (bytes, changes?) =>
    (await audit(bytes, { checkpoint: { origin, blocks, root, ...changes } })).problem?.code;
  expect(await codeOf(live([signed[0]], [signed[1]]))).toBeUndefined();
  expect(await codeOf(live())).toBe('log_cut');
  expect(await codeOf(live([signed[0], signed[1]]))).toBe('log_rewritten');
  expect(await codeOf(live([signed[0]]), { origin: 'other' })).toBe('other_origin');
});

test('bytes without end are refused within the block limit', async () => {
  let chunks = 0;
  function* endless() {
    for (yield encodeLine(header('seals')); ; chunks++) yield Buffer.alloc(1 << 20, 'x');
  }
  expect((await auditLog(endless(), crypto)).problem).toMatchObject({ code: 'block_too_long' });
  expect(chunks).toBeLessThan(20);
});
