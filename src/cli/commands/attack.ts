import { ATTACK_DEFAULTS, attack } from '../../lab/attack/attack.ts';
import { MAX_CELLS } from '../../lab/sweep/grid.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { axesFrom, labFlags, labOptions } from '../options/lab.ts';
import { attackView } from '../views/attack.ts';

const { plays, seeds, confirm } = ATTACK_DEFAULTS;

export default defineCommand({
  details:
    'The attacker cannot change what you --set. The damage that is reported comes from seeds that the search never saw.',
  examples: [
    'vacant attack adversarial --set mechanism=floor --budget 100',
    'vacant attack market --set attack=insiders --set insiders=5',
  ],
  params: {
    scenario: argument.text('scenario', 'The scenario to attack, or the path of your own'),
    budget: flag.number('budget', "The most that a play may cost. Default: the scenario's", {
      min: 0,
      placeholder: 'N',
    }),
    maximize: flag.text('maximize', "What counts as damage. Default: the scenario's", { placeholder: 'METRIC' }),
    vary: flag.text('vary', 'Values that the attacker may choose from, as for `vacant sweep`', {
      repeated: true,
      placeholder: 'NAME=VALUES',
    }),
    plays: flag.integer('plays', `The most plays to try. Default: ${plays}`, {
      min: 1,
      max: MAX_CELLS,
      placeholder: 'N',
    }),
    seeds: flag.text('seeds', `Seeds for each play: a count or a range. Default: ${seeds}`, { placeholder: 'N' }),
    confirm: flag.integer('confirm', `Fresh seeds for the winner. Default: ${confirm}`, { min: 2, placeholder: 'N' }),
    ...labFlags,
  },
  async run(values, context) {
    const result = await attack({ ...values, ...labOptions(values, context), vary: axesFrom(values.vary) });
    return { result, render: () => attackView(result) };
  },
});
