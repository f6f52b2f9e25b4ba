import type { VacantId } from '../../engine/events.ts';
import { OwnCode } from '../../lab/own-code/own-code.ts';
import { type DemoOptions, runDemo } from '../../lab/run-demo.ts';
import { canonicalJson } from '../../log/canonical-json.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { SCENARIOS } from '../../scenarios/built-in.ts';
import { planRun } from '../../scenarios/plan.ts';
import { argument, type Context, defineCommand, flag } from '../command.ts';
import { loadFlag, setFlag, settingsFrom, varFlag } from '../options/settings.ts';
import { eventLine } from '../views/event-line.ts';
import { runResultView } from '../views/run-result.ts';

const NAMES = SCENARIOS.map(({ name }) => name).join(', ');

export default defineCommand({
  details: `One seed and one set of parameters always give the same output and the same log. Scenarios: ${NAMES}.\n"vacant demo gate" shows a refusal and a delivery by the gate instead, with no key and no network.`,
  examples: ['vacant demo adversarial --seed 666 | jq .metrics', 'vacant demo market --set vacants=200 --no-log'],
  params: {
    scenario: argument.text('scenario', 'The scenario to play, or the path of your own', { required: false }),
    seed: flag.integer('seed', "Default: the scenario's own", { min: 0, placeholder: 'N' }),
    set: setFlag,
    load: loadFlag,
    tail: flag.toggle(
      'tail',
      'Streams the events, as JSON Lines in a pipe. Without a scenario, follows local logbooks',
    ),
    noLog: flag.toggle('no-log', 'Signs and writes nothing'),
    sign: flag.choice('sign', ['each', 'seals'], 'Whether authors sign each event, or only the seals are signed'),
    over: flag.choice('over', ['http'], 'Serves the cast on loopback and sends every call there; the log is the same'),
    substrate: flag.text('substrate', 'Has a real model give the answers: openai:MODEL or anthropic:MODEL', {
      placeholder: 'NAME',
    }),
    directory: varFlag,
  },
  async run({ scenario, seed, set, load, tail, noLog, sign, over, substrate, directory }, context) {
    if (scenario === undefined && tail) return (await import('../tail-home.ts')).tailHome(context);
    if (scenario === undefined)
      throw new VacantError('no_scenario', `Name a scenario: ${NAMES}. Or try gate.`, 'usage');
    if (scenario.toLowerCase() === 'gate') return (await import('../gate/demo-gate.ts')).demoGate(directory, context);
    const own = await OwnCode.from(load);
    const chosen = await own.scenario(scenario);
    const plan = planRun(chosen, {
      seed,
      sign,
      set: await own.settings(settingsFrom(set)),
      mechanisms: own.mechanisms,
    });
    const options: DemoOptions = {
      directory: noLog ? undefined : directory,
      signal: context.stopSignal(),
      onEvent: tail ? eventPrinter(context) : undefined,
      onProgress: tail ? undefined : (share) => context.progress(plan.scenario.name, Math.round(share * 100), 100),
    };
    const result =
      over === undefined && substrate === undefined
        ? await runDemo(plan, options)
        : await (await import('../carried-demo.ts')).runCarriedDemo(plan, options, { over, substrate }, context);
    if (!tail || !context.json) return { result, render: () => runResultView(result) };
    // Every line of the stream is an event, so the result stays out of it.
    if (result.log.path !== null) context.note(`Logged to ${result.log.path}`);
    return undefined;
  },
});

function eventPrinter(context: Context): DemoOptions['onEvent'] {
  if (context.json) return (event) => context.writeRaw(`${canonicalJson(event)}\n`);
  const labels = new Map<VacantId, string>();
  return (event, author) => {
    labels.set(author.id, author.label);
    context.writeLine(eventLine(event, (id) => labels.get(id) ?? id));
  };
}
