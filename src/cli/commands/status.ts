import { readStatus, type VacantStatus } from '../../net/actions/status.ts';
import { listIdentities } from '../../store/home.ts';
import { defineCommand } from '../command.ts';
import { siteOf } from '../options/site.ts';
import { optionalSubject, subjectParams } from '../options/subject.ts';
import { statusListView, statusOutcome } from '../views/status.ts';

export default defineCommand({
  details: 'Without a name, lists every vacant in $VACANT_HOME.',
  examples: ['vacant status alice | jq -r .vacant_id'],
  params: subjectParams,
  async run(values, context) {
    const site = siteOf(context);
    const name = optionalSubject(values);
    if (name !== undefined) return statusOutcome(await readStatus(site, name));
    const statuses: VacantStatus[] = [];
    for (const identity of listIdentities(site.home)) statuses.push(await readStatus(site, identity.name));
    const vacants = new Map(statuses.map((status) => [status.name, status]));
    return { result: { home: site.home, vacants }, render: () => statusListView(statuses) };
  },
});
