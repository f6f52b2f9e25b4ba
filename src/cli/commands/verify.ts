import { damagedLog } from '../../lab/replay-log.ts';
import { readCheckpoint } from '../../store/read-checkpoint.ts';
import { verifyWithRules } from '../../store/verify-with-rules.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { logReportView } from '../views/log-report.ts';

export default defineCommand({
  details: 'Checks seals, signatures, sequence and rules, and says which. Exit 1 names the first bad place.',
  examples: ['vacant verify "$(vacant demo law_firm | jq -r .log.path)"'],
  params: {
    path: argument.text('log', 'A log file'),
    checkpoint: flag.text('checkpoint', 'The saved JSON of an earlier verify, which the log must still lead up to', {
      placeholder: 'FILE',
    }),
  },
  async run({ path, checkpoint }, context) {
    const report = await verifyWithRules(path, {
      checkpoint: checkpoint === undefined ? undefined : readCheckpoint(checkpoint),
    });
    if (report.problem !== undefined) context.note(damagedLog(path, report.problem).message);
    return { result: { path, ...report }, render: () => logReportView(path, report), exitCode: report.ok ? 0 : 1 };
  },
});
