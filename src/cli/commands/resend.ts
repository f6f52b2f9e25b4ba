import { VacantError } from '../../log/vacant-error.ts';
import { openCaller } from '../../net/actions/caller.ts';
import { parseCallId } from '../../net/calls/call-id.ts';
import { argument, defineCommand } from '../command.ts';
import { sendOptionsOf, sendParams } from '../options/sending.ts';
import { siteOf } from '../options/site.ts';
import { callOutcome } from '../views/call-result.ts';

export default defineCommand({
  details: 'Gets the stored answer, or has the call run if it never arrived. A request is valid for five minutes.',
  examples: ['vacant resend operator:12'],
  params: { id: argument.text('call_id', 'As `vacant call` printed it'), ...sendParams },
  async run(values, context) {
    const site = siteOf(context, values.registry);
    const request = parseCallId(site.home, values.id);
    if (request === undefined) {
      throw new VacantError('bad_call_id', `"${values.id}" is not a call id, such as operator:12.`, 'usage');
    }
    const caller = await openCaller(site, request.by);
    context.defer(() => caller.close());
    return callOutcome(await caller.resend(values.id, sendOptionsOf(values)));
  },
});
