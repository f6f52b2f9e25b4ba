import { OwnCode } from '../../lab/own-code/own-code.ts';
import { replayLog } from '../../lab/replay-log.ts';
import { explain } from '../../projections/reputation/explain.ts';
import { argument, defineCommand } from '../command.ts';
import { rescoreFlag, untilFlag } from '../options/rescoring.ts';
import { loadFlag, settingsFrom } from '../options/settings.ts';
import { explanationView } from '../views/explanation.ts';

export default defineCommand({
  details: 'Lists every review of a vacant with each factor of its weight. Priors and reviews add up to the score.',
  examples: ['vacant explain "$(vacant demo adversarial | jq -r .log.path)" ring_1'],
  params: {
    path: argument.text('log', 'A log file'),
    label: argument.text('label', "The vacant's label or id"),
    set: rescoreFlag,
    load: loadFlag,
    until: untilFlag,
  },
  async run({ path, label, set, load, until }) {
    const { replay } = await replayLog(path, { ...(await OwnCode.forReplay(load, settingsFrom(set))), until });
    const result = explain(replay.world, replay.world.named(label));
    return { result, render: () => explanationView(result) };
  },
});
