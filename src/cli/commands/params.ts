import type { Param } from '../../engine/params.ts';
import { OwnCode } from '../../lab/own-code/own-code.ts';
import { SCENARIOS } from '../../scenarios/built-in.ts';
import { type ParamGroups, paramGroups } from '../../scenarios/plan.ts';
import { argument, bold, defineCommand, table, type View } from '../command.ts';
import { loadFlag } from '../options/settings.ts';

const HEADINGS: Record<string, string> = {
  scoring: 'Scoring (`vacant replay --set` can change these too)',
  rules: 'Rules',
};

export default defineCommand({
  details: 'Each has a default, a range and a meaning. `--set NAME=VALUE` changes it.',
  examples: ['vacant params adversarial', 'vacant params | jq .scoring.same_signal_discount_floor'],
  params: {
    name: argument.text('scenario', 'Only what applies to this scenario', { required: false }),
    load: loadFlag,
  },
  async run({ name, load }) {
    const code = await OwnCode.from(load);
    const scenarios = name === undefined ? [...SCENARIOS, ...code.scenarios] : [await code.scenario(name)];
    const { scoring, rules } = paramGroups(name === undefined ? undefined : scenarios[0], code.mechanisms);
    const own = Object.fromEntries(scenarios.map((scenario) => [scenario.name, scenario.params]));
    return { result: { scenarios: own, scoring, rules }, render: () => paramsView({ ...own, scoring, rules }) };
  },
});

function* paramsView(groups: Record<string, ParamGroups['scenario']>): View {
  for (const [group, params] of Object.entries(groups)) {
    yield bold(HEADINGS[group] ?? group);
    yield table(
      ['name', 'default', 'range', 'meaning'],
      Object.entries(params).map(([name, param]) => [name, String(param.default), rangeText(param), param.meaning]),
    );
    yield '';
  }
}

function rangeText(param: Param): string {
  return param.kind === 'choice' ? param.choices.join(', ') : `${param.min} to ${param.max}`;
}
