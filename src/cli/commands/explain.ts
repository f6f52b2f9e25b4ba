import { OwnCode } from '../../lab/own-code/own-code.ts';
import { replayLog } from '../../lab/replay-log.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { explain } from '../../projections/reputation/explain.ts';
import { argument, defineCommand } from '../command.ts';
import { scoredWorld } from '../options/home-world.ts';
import { logArgument, logTarget } from '../options/log-target.ts';
import { rescoreFlag, untilFlag } from '../options/rescoring.ts';
import { loadFlag, settingsFrom } from '../options/settings.ts';
import { registryFlag, siteOf } from '../options/site.ts';
import { explanationView } from '../views/explanation.ts';

export default defineCommand({
  details:
    'Lists every review of a vacant with each factor of its weight. Priors and reviews add up to the score. ' +
    'With a vacant alone, it explains the score that `vacant reputation` gives.',
  examples: ['vacant explain "$(vacant demo adversarial | jq -r .log.path)" ring_1', 'vacant explain alice'],
  params: {
    log: logArgument,
    label: argument.text('label', "The vacant's label or id", { required: false }),
    set: rescoreFlag,
    load: loadFlag,
    until: untilFlag,
    registry: registryFlag,
  },
  async run({ log, label, set, load, until, registry }, context) {
    if (label === undefined && /[/\\]|\.jsonl$/.test(log)) {
      throw new VacantError('no_label', `Name the vacant to explain, after ${log}.`, 'usage');
    }
    const world =
      label === undefined
        ? await scoredWorld(siteOf(context, registry), { set, load, until })
        : (await replayLog(logTarget(log).path, { ...(await OwnCode.forReplay(load, settingsFrom(set))), until }))
            .replay.world;
    const result = explain(world, world.named(label ?? log));
    return { result, render: () => explanationView(result) };
  },
});
