import { providersOf, upstreamsFor } from '../../gate/agents/agent-upstreams.ts';
import { recordChannel } from '../../gate/agents/channel-record.ts';
import { AGENT_NAMES, codingAgentNamed, findCodingAgent } from '../../gate/agents/coding-agents.ts';
import { detectCheck } from '../../gate/check/detect-check.ts';
import { readDetails } from '../../gate/run/details.ts';
import { type NextStep, realFolder, type Undelivered } from '../../gate/run/gate-options.ts';
import { findRun } from '../../gate/run/run-folder.ts';
import { runGate } from '../../gate/run/run-gate.ts';
import { readEvents } from '../../gate/run/run-log.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { ask, hasTerminal } from '../ask.ts';
import { chooseAgent } from '../choose-agent.ts';
import { argument, type Context, defineCommand, flag, red, yellow } from '../command.ts';
import { gateFlags, gateOptionsFrom } from '../options/gate-flags.ts';
import { gateOutcome } from '../views/gate-outcome.ts';
import { checkOutputView, diffView } from '../views/gate-report.ts';

const { attempts: _attempts, timeout: _timeout, ...attendedFlags } = gateFlags;

export default defineCommand({
  details: [
    'The agent works on a copy, in a fence. When you leave it, the check runs and work that passes is applied.',
    'Exit 0: delivered, or nothing to judge. 20: refused. 22: not judged, because something other than the work failed.',
  ].join('\n'),
  examples: ['vacant on', 'vacant on claude --check "npm test"', 'vacant on codex -- --no-alt-screen'],
  passThrough: 'ARG…',
  params: {
    name: argument.text('agent', `One of ${AGENT_NAMES}. Default: a menu`, { required: false }),
    ...attendedFlags,
    noCheck: flag.toggle('no-check', 'Runs no check, and asks before it applies anything'),
  },
  async run({ name, noCheck, ...flags }, context) {
    if (noCheck && flags.check !== undefined) {
      throw new VacantError('bad_usage', 'Give --check or --no-check, not both.', 'usage');
    }
    const named = name === undefined ? undefined : codingAgentNamed(name);
    if (!hasTerminal() || !process.stdout.isTTY) {
      const remedy = `In a script, use: vacant run --agent ${named?.name ?? 'NAME'} PROMPT`;
      throw new VacantError('no_terminal', `"vacant on" needs a terminal. ${remedy}`, 'usage');
    }
    const found = named ? findCodingAgent(named, process.env) : await chooseAgent(context);
    if (found === undefined) return undefined;
    const upstreams = upstreamsFor(found.agent, process.env, flags.upstream);
    const unchecked =
      noCheck || (flags.check ?? detectCheck(realFolder(flags.workspace ?? '.', '--workspace'))) == null;
    const options = gateOptionsFrom({ ...flags, attempts: 1, timeout: undefined }, context, { unchecked });
    if (unchecked) options.onNote?.('There is no check, so you decide whether the work is applied. --check names one.');

    const report = await runGate({
      ...options,
      upstreams,
      agent: { command: [found.path, ...context.rest], mode: 'interactive', providers: providersOf(upstreams) },
      channel: 'on',
      timeoutMs: Infinity,
      attend: (work) => askNextStep(work, context),
    });
    if (report.requests_seen) recordChannel(options.home, found, true);
    if (report.verdict === 'delivered') {
      const run = findRun(options.home, report.run_id);
      for (const line of [...diffView(readDetails(run, readEvents(run)).diff), '']) context.note(line);
    }
    if (report.requests_seen === 0 && report.verdict === null) {
      context.warn(`No model call went through the proxy. ${found.agent.title} exited with ${report.agent_exit_code}.`);
    }
    return gateOutcome(report, context);
  },
});

async function askNextStep({ details, refusal }: Undelivered, context: Context): Promise<NextStep> {
  for (const line of [...diffView(details.diff), ...checkOutputView(details.check_output), '']) context.note(line);
  context.note(refusal === null ? [yellow('Not checked'), '.'] : [red('Refused'), `. ${refusal}`]);
  const steps: NextStep[] = refusal === null ? ['apply', 'back', 'keep'] : ['back', 'keep'];
  const question = `${refusal === null ? '[a]pply it, go' : 'Go'} [b]ack in, or [k]eep it as a patch?`;
  const understand = (typed: string): NextStep | undefined => steps.find((step) => typed && step.startsWith(typed));
  return (await ask(question, understand, context)) ?? 'keep';
}
