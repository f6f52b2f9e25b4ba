import { damagedLog } from '../../lab/replay-log.ts';
import { verifyWithRules } from '../../store/verify-with-rules.ts';
import { argument, defineCommand } from '../command.ts';
import { logReportView } from '../views/log-report.ts';

export default defineCommand({
  details: 'Checks seals, signatures, sequence and rules, and says which. Exit 1 names the first bad place.',
  examples: ['vacant verify "$(vacant demo law_firm | jq -r .log.path)"'],
  params: { path: argument.text('log', 'A log file') },
  async run({ path }, context) {
    const report = await verifyWithRules(path);
    if (report.problem !== undefined) context.note(damagedLog(path, report.problem).message);
    return { result: { path, ...report }, render: () => logReportView(path, report), exitCode: report.ok ? 0 : 1 };
  },
});
