import { createInterface } from 'node:readline/promises';
import { VacantError } from '../../log/vacant-error.ts';
import * as lifecycle from '../../net/actions/lifecycle.ts';
import { getIdentity } from '../../store/home.ts';
import { type CommandDefinition, defineCommand, flag } from '../command.ts';
import { haloOf, haloParams } from '../options/profile.ts';
import { registryFlag, siteOf } from '../options/site.ts';
import { subjectOf, subjectParams } from '../options/subject.ts';
import { statusOutcome } from '../views/status.ts';

const params = { ...subjectParams, registry: registryFlag };

function changing(type: 'unpublish' | 'hibernate' | 'revive', details: string): CommandDefinition<typeof params> {
  return defineCommand({
    details,
    examples: [`vacant ${type} alice`],
    params,
    run: async (values, context) =>
      statusOutcome(await lifecycle.changeState(siteOf(context, values.registry), subjectOf(values), type)),
  });
}

export const unpublish = changing('unpublish', 'It becomes LOCAL, and still answers those who have its address.');
export const hibernate = changing('hibernate', 'It takes no calls, may still review, and is STALE after 30 days.');
export const revive = changing('revive', 'A STALE vacant first needs five heartbeats within a day, and no drift.');

export const publish = defineCommand({
  details: 'Signs the next version of its halo. Later changes of state reach every registry that it was published to.',
  examples: ['vacant publish alice --endpoint https://alice.example --registry https://registry.example'],
  params: { ...params, ...haloParams },
  run: async (values, context) =>
    statusOutcome(await lifecycle.publish(siteOf(context, values.registry), subjectOf(values), haloOf(values))),
});

export const heartbeat = defineCommand({
  details: 'For a vacant that is not being served. A SUNK one proves with it that its key is still in custody.',
  examples: ['vacant heartbeat alice'],
  params,
  run: async (values, context) =>
    statusOutcome(await lifecycle.heartbeat(siteOf(context, values.registry), subjectOf(values))),
});

export const sink = defineCommand({
  details: 'This is final, so it asks first. Key, logbook, past reviews and children all stay.',
  examples: ['vacant sink alice --yes'],
  params: { ...params, yes: flag.toggle('yes', 'Does not ask') },
  async run(values, context) {
    const site = siteOf(context, values.registry);
    const { name } = getIdentity(site.home, subjectOf(values));
    if (!values.yes) await confirm(name);
    return statusOutcome(await lifecycle.changeState(site, name, 'sink'));
  },
});

async function confirm(name: string): Promise<void> {
  if (!process.stdin.isTTY) {
    throw new VacantError('not_confirmed', `Sinking ${name} is final. Add --yes to go ahead.`, 'usage');
  }
  process.stderr.write(`${name} will never take a call or review again. Sink it? [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (/^y(?:es)?$/i.test(answer.trim())) return;
  throw new VacantError('not_confirmed', `${name} was not sunk.`);
}
