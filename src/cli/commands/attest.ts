import { attest } from '../../net/actions/review.ts';
import { argument, defineCommand } from '../command.ts';
import { actorFlag, registryFlag, siteOf } from '../options/site.ts';

export default defineCommand({
  details: 'One vacant may vouch for another once a day.',
  examples: ['vacant attest alice --name bob'],
  params: { subject: argument.text('vacant', 'A vacant id or local name'), name: actorFlag, registry: registryFlag },
  async run({ subject, name, registry }, context) {
    const result = await attest(siteOf(context, registry), subject, name);
    return { result, render: () => [`Vouched for ${subject}`] };
  },
});
