import { VacantError } from '../../log/vacant-error.ts';
import { parseEndpoint } from '../../net/a2a/a2a-client.ts';
import type { HostOptions } from '../../net/host-vacant.ts';
import { serveVacant } from '../../net/serve-vacant.ts';
import { openSubstrate } from '../../net/substrates/open-substrate.ts';
import { getIdentity, type Identity, listIdentities, loadBundle, OPERATOR, resolveId } from '../../store/home.ts';
import { defineCommand, flag } from '../command.ts';
import { siteOf } from '../options/site.ts';
import { optionalSubject, subjectParams } from '../options/subject.ts';
import { entryWording } from '../views/entry-line.ts';

export default defineCommand({
  details:
    'Takes signed and unsigned A2A calls and writes heartbeats, until Ctrl-C. stderr gets a line for each entry.',
  examples: [
    'vacant serve --port 8443 --name alice',
    'vacant serve --name editor --host 0.0.0.0 --allow did:key:z6Mk…',
  ],
  params: {
    ...subjectParams,
    port: flag.integer('port', '0 picks a free one', { default: 8443, min: 0, max: 65_535, placeholder: 'N' }),
    host: flag.text('host', 'The address to listen on', { default: '127.0.0.1', placeholder: 'ADDRESS' }),
    publicUrl: flag.text('public-url', 'Where callers reach it, behind a proxy', { placeholder: 'URL' }),
    substrate: flag.text('substrate', 'Default: the one that it was made with', { placeholder: 'SPEC' }),
    allow: flag.text('allow', 'Who may spend a paid substrate beside local vacants: a vacant id, or anyone', {
      repeated: true,
      placeholder: 'ID',
    }),
    quiet: flag.toggle('quiet', 'Prints no line for an entry'),
  },
  async run(values, context) {
    const { port, host, allow, quiet } = values;
    const site = siteOf(context);
    const identity = servedIdentity(site.home, optionalSubject(values));
    const word = entryWording(site.home);
    const hosting: HostOptions = {
      substrate: await openSubstrate(values.substrate ?? loadBundle(identity).substrate, process.env),
      allow: allow.includes('anyone') ? 'anyone' : allow.map((caller) => resolveId(site.home, caller)),
      onEntry: quiet ? undefined : (entry) => context.note(word(identity.name, entry)),
      onWarning: site.onWarning,
      onError: (error) => context.warn(error instanceof Error ? error.message : String(error)),
    };
    const publicUrl = values.publicUrl === undefined ? undefined : parseEndpoint(values.publicUrl).href;
    const stopped = context.untilStopped();
    const served = await serveVacant(site, identity.name, { ...hosting, host, port, publicUrl });
    context.defer(() => served.close());
    context.note(`Vacant ${served.name} ready on ${served.url}`);
    await stopped;
  },
});

/** Without a name, the only vacant there is. */
function servedIdentity(home: string, name: string | undefined): Identity {
  if (name !== undefined) return getIdentity(home, name);
  const [only, ...others] = listIdentities(home).filter((identity) => identity.name !== OPERATOR);
  if (only !== undefined && others.length === 0) return only;
  const remedy = only === undefined ? '`vacant init NAME` makes one' : '`vacant status` lists them';
  throw new VacantError('no_name', `Give --name, the vacant to serve. ${remedy}.`, 'usage');
}
