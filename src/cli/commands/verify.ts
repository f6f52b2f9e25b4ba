import { damagedLog } from '../../lab/replay-log.ts';
import { homePath } from '../../store/home.ts';
import { readCheckpoint } from '../../store/read-checkpoint.ts';
import { verifyInHome } from '../../store/verify-in-home.ts';
import { defineCommand, flag } from '../command.ts';
import { logArgument, logTarget } from '../options/log-target.ts';
import { logReportView } from '../views/log-report.ts';

export default defineCommand({
  details: 'Checks seals, signatures, sequence and rules, and says which. Exit 1 names the first bad place.',
  examples: ['vacant verify "$(vacant demo law_firm | jq -r .log.path)"', 'vacant verify alice'],
  params: {
    log: logArgument,
    checkpoint: flag.text('checkpoint', 'The saved JSON of an earlier verify, which the log must still lead up to', {
      placeholder: 'FILE',
    }),
  },
  async run({ log, checkpoint }, context) {
    const target = logTarget(log);
    const { path } = target;
    const given = checkpoint === undefined ? undefined : readCheckpoint(checkpoint);
    const report = await verifyInHome(homePath(process.env), target, given);
    if (report.problem !== undefined) context.note(damagedLog(path, report.problem).message);
    return { result: { path, ...report }, render: () => logReportView(path, report), exitCode: report.ok ? 0 : 1 };
  },
});
