import { launchOnReceipt } from '../../gate/delegate/controller.ts';
import { DEFAULT_ANSWER_FILE, delegate } from '../../gate/delegate/delegate.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { gateFlags, gateOptionsFrom } from '../options/gate-flags.ts';
import { workerFlags } from '../options/worker-flags.ts';
import { gateOutcome } from '../views/gate-outcome.ts';

// A worker makes one model call and writes one file, so these have nothing to act on.
const { model, allowHost, allowChange, protect, ...flags } = gateFlags;

export default defineCommand({
  details: [
    'The answer is written to the project only if the check passes. The words after --then are launched once, without',
    'a shell, after the receipt verifies, and the exit code is then theirs. Exit 20: refused. 22: not judged.',
  ].join('\n'),
  examples: ['vacant delegate "Write slug(text) as an ES module" --answer slug.js --check "npm test" --then ./ship'],
  passThrough: 'ARGV…',
  passThroughAfter: '--then',
  params: {
    task: argument.text('task', 'All that the model is told'),
    answer: flag.text('answer', 'The file for the answer', { default: DEFAULT_ANSWER_FILE, placeholder: 'FILE' }),
    ...flags,
    ...workerFlags,
  },
  async run({ task, answer, to, capability, substrate, ...values }, context) {
    const { rest: command } = context;
    if (command.length === 0 && process.argv.includes('--then')) {
      throw new VacantError('bad_usage', '--then needs the command to launch.', 'usage');
    }
    const options = gateOptionsFrom(
      { ...values, model: undefined, allowHost: [], allowChange: [], protect: [] },
      context,
    );
    const choice = { to, capability, substrate, upstream: values.upstream, answerFile: answer };
    const done = await delegate(task, options.check!, { ...options, ...choice, channel: 'controller' });
    const outcome = gateOutcome(done, context);
    if (command.length === 0 || done.verdict !== 'delivered') {
      return { ...outcome, result: { ...done, launched: false, then_exit_code: null } };
    }
    const exitCode = await launchOnReceipt(done, { ...options, command, stdio: [0, context.json ? 2 : 1, 2] });
    return { ...outcome, result: { ...done, launched: true, then_exit_code: exitCode }, exitCode };
  },
});
