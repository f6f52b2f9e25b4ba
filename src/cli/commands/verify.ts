import { looksLikeReceipt } from '../../gate/run/looks-like-receipt.ts';
import { damagedLog } from '../../lab/replay-log.ts';
import { homePath } from '../../store/home.ts';
import { readCheckpoint } from '../../store/read-checkpoint.ts';
import { verifyInHome } from '../../store/verify-in-home.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { logTarget } from '../options/log-target.ts';
import { receiptFlags } from '../options/receipt-flags.ts';
import { runTarget } from '../options/run-target.ts';
import { logReportView } from '../views/log-report.ts';

export default defineCommand({
  details:
    'Checks seals, signatures, sequence and rules, and says which. Exit 1 names the first bad place.\nA receipt is checked against your own key and those given with --key.',
  examples: [
    'vacant verify "$(vacant demo law_firm | jq -r .log.path)"',
    'vacant verify alice',
    'vacant verify receipt.json --workspace . --rerun',
  ],
  params: {
    log: argument.text('file', 'A log or a receipt, a local vacant for its logbook, or a run for its receipt'),
    checkpoint: flag.text('checkpoint', 'The saved JSON of an earlier verify, which the log must still lead up to', {
      placeholder: 'FILE',
    }),
    ...receiptFlags,
  },
  async run({ log, checkpoint, ...forReceipt }, context) {
    const receipt = (await runTarget(log))?.file('receipt.json') ?? log;
    const asksForReceipt = forReceipt.key.length > 0 || forReceipt.workspace !== undefined || forReceipt.rerun;
    if (receipt !== log || asksForReceipt || looksLikeReceipt(log)) {
      return (await import('../gate/verify-receipt.ts')).verifyReceiptCommand(receipt, forReceipt, context);
    }
    const target = logTarget(log);
    const { path } = target;
    const given = checkpoint === undefined ? undefined : readCheckpoint(checkpoint);
    const report = await verifyInHome(homePath(process.env), target, given);
    if (report.problem !== undefined) context.note(damagedLog(path, report.problem).message);
    return { result: { path, ...report }, render: () => logReportView(path, report), exitCode: report.ok ? 0 : 1 };
  },
});
