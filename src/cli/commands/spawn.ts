import { BIRTH_PATHS } from '../../engine/events.ts';
import { spawn } from '../../net/actions/family.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { profileOf, profileParams } from '../options/profile.ts';
import { siteOf } from '../options/site.ts';
import { statusOutcome } from '../views/status.ts';

export default defineCommand({
  details:
    'D1 changes the prompt or tools, D2 is a closed helper, D3 has another capability, D4 merges two parents, and ' +
    'D5 runs on another substrate. What no flag sets is inherited. The child starts LOCAL, with no reputation.',
  examples: [
    'vacant spawn alice helper --path D2',
    'vacant spawn alice alice-llama --path D5 --substrate openai:llama3.2',
  ],
  params: {
    parent: argument.text('parent', 'A local vacant'),
    child: argument.text('child', 'A name for the child'),
    path: flag.choice('path', BIRTH_PATHS, 'How the child differs', { required: true }),
    coparent: flag.text('coparent', 'The second parent, for D4', { placeholder: 'NAME' }),
    ...profileParams,
  },
  async run(values, context) {
    const { parent, child, path, coparent } = values;
    return statusOutcome(await spawn(siteOf(context), parent, child, { ...profileOf(values), path, coparent }));
  },
});
