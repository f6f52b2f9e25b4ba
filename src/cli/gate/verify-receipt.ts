import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type ReceiptReport, verifyReceiptFile } from '../../gate/run/verify-receipt-file.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { homePath } from '../../store/home.ts';
import { type Context, green, type Outcome, red, type Values, type View } from '../command.ts';
import type { receiptFlags } from '../options/receipt-flags.ts';
import { headline, row } from '../views/gate-report.ts';

/** `vacant verify RECEIPT`. */
export async function verifyReceiptCommand(
  path: string,
  flags: Values<typeof receiptFlags>,
  context: Context,
): Promise<Outcome> {
  const { key, workspace, rerun, suite, read, noFence } = flags;
  if (basename(path) === 'receipt.json' && !existsSync(path) && existsSync(join(dirname(path), 'run.json'))) {
    throw new VacantError('no_receipt', 'That run has no receipt: it ran at level C, or ended before its agent did.');
  }
  const report = await verifyReceiptFile(path, {
    home: homePath(process.env),
    env: process.env,
    keys: key,
    workspace: workspace ?? (rerun ? '.' : undefined),
    rerun: rerun ? { suite, read, fence: noFence ? 'none' : undefined, signal: context.stopSignal() } : undefined,
  });
  if (context.json && !report.ok) context.note(failure(path, report));
  return { result: { path, ...report }, render: () => receiptView(path, report), exitCode: report.ok ? 0 : 1 };
}

function failure(path: string, { problem }: ReceiptReport): string {
  const remedy = problem!.code === 'unknown_key' ? ' If you trust that key, pass it with --key.' : '';
  return `${path} does not verify: ${problem!.message}.${remedy}`;
}

function* receiptView(path: string, report: ReceiptReport): View {
  if (!report.ok) return yield [red('Failed'), `. ${failure(path, report)}`];
  const { checked, verdict = null, check } = report;
  const state = (done: boolean | null, passed: string, flag: string): string =>
    done ? passed : `not checked (${flag})`;
  yield [green('Verified'), `. Signed by ${report.signer}.`];
  yield '';
  yield row('Verdict', headline({ state: 'finished', verdict }), ` (${report.reason})`);
  yield row(
    'Agent',
    `${report.agent} on ${report.model ?? 'no known model'}, through "${report.channel}" (${report.enforcement})`,
  );
  yield row(`Level ${report.level}`, report.claim!);
  yield row('Check', check!.command ?? 'none');
  yield row('Tree', state(checked.workspace, 'this is the delivered tree', '--workspace DIR'));
  yield row('Rerun', state(checked.rerun, 'the check passes again', '--rerun'));
  yield row('Run', report.run_id!);
}
