import { runGate } from '../../gate/run/run-gate.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { findUpstreams, type Upstreams } from '../../net/proxy/upstreams.ts';
import { checkName } from '../../store/create-identity.ts';
import { argument, type Context, defineCommand, flag } from '../command.ts';
import { gateFlags, gateOptionsFrom } from '../options/gate-flags.ts';
import { gateOutcome } from '../views/gate-outcome.ts';

export default defineCommand({
  details: [
    'The agent works on a copy, in a fence, behind a recording proxy. Its change is applied only if the check passes.',
    'Exit 0: delivered. 20: refused. 22: not judged, because something other than the work failed.',
  ].join('\n'),
  examples: ['vacant run --check "pytest -q" --upstream http://127.0.0.1:1234/v1 -- ./my-agent --task task.md'],
  passThrough: 'CMD…',
  params: {
    prompt: argument.text('prompt', 'The task, which CMD gets on stdin and in VACANT_PROMPT', { required: false }),
    ...gateFlags,
    name: flag.text('name', "The agent's name in its reputation. Default: the program's", { placeholder: 'NAME' }),
  },
  async run({ prompt, name, ...flags }, context) {
    if (context.rest.length === 0) {
      throw new VacantError(
        'no_agent',
        'Name the agent\'s command after "--", as in: vacant run -- ./my-agent',
        'usage',
      );
    }
    if (name !== undefined) checkName(name);
    const options = gateOptionsFrom(flags, context);
    const upstreams = upstreamsIfAny(flags.upstream, context);
    return gateOutcome(
      await runGate({ ...options, agent: { command: context.rest, name }, prompt, upstreams }),
      context,
    );
  },
});

/** A plain script needs no model, so a command may start without one. */
function upstreamsIfAny(given: string | undefined, context: Context): Upstreams {
  try {
    return findUpstreams(process.env, given);
  } catch (error) {
    if ((error as VacantError).code !== 'no_upstream') throw error;
    context.warn((error as VacantError).message);
    return {};
  }
}
