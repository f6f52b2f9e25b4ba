/** Runs as a Web Worker: a log's signatures take seconds without native code. */
import { auditLog } from '../../engine/format/audit-log.ts';
import { MAX_RECEIPT_BYTES, verifyReceipt } from '../../gate/receipt/receipt.ts';
import { portableCrypto } from '../../log/crypto.ts';
import { optionsFor, Referee } from '../../projections/referee.ts';
import type { Signers } from '../jobs/gate-runs.ts';

export type Finding = { problem: string } | { signer: string; trusted: boolean; facts: Record<string, unknown> };

const CHUNK_BYTES = 32 * 1024;

function checkReceipt(text: string, trusted: string[]): Finding {
  let check = verifyReceipt(text, trusted, portableCrypto);
  if (!check.ok && check.problem.code === 'unknown_key') {
    const named = JSON.parse(text).signatures.map(({ keyid }: { keyid: string }) => keyid);
    check = verifyReceipt(text, named, portableCrypto);
  }
  if (!check.ok) return { problem: check.problem.message };
  const { run_id, verdict, reason, level, agent } = check.statement.predicate;
  return {
    signer: check.signer,
    trusted: trusted.includes(check.signer),
    facts: { run_id, verdict, reason, level, agent },
  };
}

async function* chunksOf(file: File): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    postMessage({ share: start / file.size });
    yield new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer());
  }
}

async function checkLog(file: File, trusted: string[]): Promise<Finding> {
  const { problem, key, origin, events, sign, imported, unsealed_bytes } = await auditLog(
    chunksOf(file),
    portableCrypto,
    {
      rules(opened) {
        const referee = new Referee(optionsFor(opened));
        return (entry) => referee.admit(entry);
      },
    },
  );
  if (problem !== undefined) return { problem: `line ${problem.line}: ${problem.message}` };
  const facts = { origin, events, sign, ...(imported && { imported }), ...(unsealed_bytes && { unsealed_bytes }) };
  return { signer: key!, trusted: trusted.includes(key!), facts };
}

async function check(file: File, signers: Signers): Promise<Finding> {
  const isLog = file.size > MAX_RECEIPT_BYTES || /^\{"(anchors|format)":/.test(await file.slice(0, 16).text());
  return isLog || file.name.endsWith('.jsonl')
    ? checkLog(file, signers.logs)
    : checkReceipt(await file.text(), signers.receipts);
}

addEventListener('message', async ({ data: { file, signers } }) => {
  postMessage({ finding: await check(file, signers).catch((error) => ({ problem: String(error.message) })) });
});
