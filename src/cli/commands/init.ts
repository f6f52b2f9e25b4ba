import { createVacant } from '../../net/actions/lifecycle.ts';
import { defineCommand, flag } from '../command.ts';
import { haloOf, haloParams, profileOf, profileParams } from '../options/profile.ts';
import { registryFlag, siteOf } from '../options/site.ts';
import { subjectOf, subjectParams } from '../options/subject.ts';
import { statusOutcome } from '../views/status.ts';

export default defineCommand({
  details:
    'Makes a key, a logbook and a halo in $VACANT_HOME, and never overwrites. Without flags the vacant offers ' +
    'capability/echo on the mock substrate. Its profile is fixed for life: a change takes a child (`vacant spawn`).',
  examples: [
    'vacant init alice',
    'vacant init editor --capability capability/edit --prompt "Fix the grammar." --substrate openai:llama3.2',
  ],
  params: {
    ...subjectParams,
    ...profileParams,
    ...haloParams,
    controller: flag.text('controller', 'Declares who runs it, for readers to discount its fellows', {
      placeholder: 'NAME',
    }),
    local: flag.toggle('local', 'Publishes no halo'),
    registry: registryFlag,
  },
  async run(values, context) {
    const { controller, local, registry } = values;
    const spec = { ...profileOf(values), ...haloOf(values), controller, local };
    return statusOutcome(await createVacant(siteOf(context, registry), subjectOf(values), spec));
  },
});
