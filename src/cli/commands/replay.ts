import { OwnCode } from '../../lab/own-code/own-code.ts';
import { replayLog } from '../../lab/replay-log.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { logTarget } from '../options/log-target.ts';
import { rescoreFlag, untilFlag } from '../options/rescoring.ts';
import { runTarget } from '../options/run-target.ts';
import { loadFlag, settingsFrom } from '../options/settings.ts';
import { runResultView } from '../views/run-result.ts';

export default defineCommand({
  details:
    'Verifies the log, and rebuilds the result from it alone.\nFor a gated run, it runs the agent again against the recorded responses. Exit 1 means another tree.',
  examples: [
    'vacant replay var/adversarial-666-*.jsonl --set same_signal_discount_floor=0.5 | jq .metrics',
    'vacant replay last',
  ],
  params: {
    log: argument.text('log', 'A log file, a local vacant for its logbook, or the id of a gated run'),
    set: rescoreFlag,
    load: loadFlag,
    until: untilFlag,
    workspace: flag.text('workspace', 'For a gated run: where its project is now', { placeholder: 'DIR' }),
  },
  async run({ log, set, load, until, workspace }, context) {
    const run = await runTarget(log);
    if (run !== undefined) return (await import('../gate/replay-run.ts')).replayRunCommand(run, workspace, context);
    const { path } = logTarget(log);
    const { result, warning } = await replayLog(path, { ...(await OwnCode.forReplay(load, settingsFrom(set))), until });
    if (warning !== undefined) context.warn(warning);
    const replayed = result();
    return { result: replayed, render: () => runResultView(replayed) };
  },
});
