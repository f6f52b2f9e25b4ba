import { OwnCode } from '../../lab/own-code/own-code.ts';
import { replayLog } from '../../lab/replay-log.ts';
import { defineCommand } from '../command.ts';
import { logArgument, logTarget } from '../options/log-target.ts';
import { rescoreFlag, untilFlag } from '../options/rescoring.ts';
import { loadFlag, settingsFrom } from '../options/settings.ts';
import { runResultView } from '../views/run-result.ts';

export default defineCommand({
  details: 'Verifies the log, and rebuilds the result from it alone.',
  examples: ['vacant replay var/adversarial-666-*.jsonl --set same_signal_discount_floor=0.5 | jq .metrics'],
  params: { log: logArgument, set: rescoreFlag, load: loadFlag, until: untilFlag },
  async run({ log, set, load, until }, context) {
    const { path } = logTarget(log);
    const { result, warning } = await replayLog(path, { ...(await OwnCode.forReplay(load, settingsFrom(set))), until });
    if (warning !== undefined) context.warn(warning);
    const replayed = result();
    return { result: replayed, render: () => runResultView(replayed) };
  },
});
