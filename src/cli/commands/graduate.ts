import { graduate } from '../../net/actions/family.ts';
import { defineCommand } from '../command.ts';
import { haloOf, haloParams } from '../options/profile.ts';
import { registryFlag, siteOf } from '../options/site.ts';
import { subjectOf, subjectParams } from '../options/subject.ts';
import { statusOutcome } from '../views/status.ts';

export default defineCommand({
  details:
    'The child keeps its key and logbook. It must differ from its parent in timing and style, so both must have ' +
    'been served side by side for over 20 minutes, and have answered several calls.',
  examples: ['vacant graduate helper --capability-text "Searches patents"'],
  params: { ...subjectParams, ...haloParams, registry: registryFlag },
  run: async (values, context) =>
    statusOutcome(await graduate(siteOf(context, values.registry), subjectOf(values), haloOf(values))),
});
