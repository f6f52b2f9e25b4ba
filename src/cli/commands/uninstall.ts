import { uninstall } from '../../gate/install/install.ts';
import { defineCommand } from '../command.ts';
import { agentFrom, settingsOutcome, settingsParams, thisSite } from '../options/settings-target.ts';

export default defineCommand({
  details: 'Your own edits stay, and so do the receipts.',
  params: settingsParams,
  async run({ name, dryRun }, context) {
    const agent = await agentFrom(name, context);
    const options = { ...thisSite(), dryRun };
    return agent && settingsOutcome(agent, dryRun, uninstall(agent, options));
  },
});
