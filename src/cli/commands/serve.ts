import type { RequestListener } from 'node:http';
import { VacantError } from '../../log/vacant-error.ts';
import { parseEndpoint } from '../../net/a2a/a2a-client.ts';
import type { Site } from '../../net/actions/site.ts';
import { type HostedVacant, type HostOptions, hostVacant } from '../../net/host-vacant.ts';
import type { McpEndpoint } from '../../net/mcp/http.ts';
import { serveVacant } from '../../net/serve-vacant.ts';
import { openSubstrate } from '../../net/substrates/open-substrate.ts';
import { getIdentity, type Identity, listIdentities, loadBundle, OPERATOR, resolveId } from '../../store/home.ts';
import { type Context, defineCommand, flag } from '../command.ts';
import { siteOf } from '../options/site.ts';
import { optionalSubject, subjectParams } from '../options/subject.ts';
import type { McpReach, McpSetting } from '../serve-mcp.ts';
import { entryWording } from '../views/entry-line.ts';

export default defineCommand({
  details:
    'Takes A2A calls, and MCP at /mcp, and writes heartbeats, until Ctrl-C. stderr gets a line for each entry. An MCP client that sends VACANT_MCP_TOKEN as its bearer token may also act for the vacant.',
  examples: [
    'vacant serve --port 8443 --name alice',
    'vacant serve --mcp --stdio --name alice',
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
    mcp: flag.toggle('mcp', 'Serves MCP, which is the default; for use with --stdio'),
    stdio: flag.toggle('stdio', 'Speaks MCP on stdin and stdout, and opens no port'),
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
    if (values.stdio) return serveOnStdio(site, identity, hosting, context);
    const publicUrl = values.publicUrl === undefined ? undefined : parseEndpoint(values.publicUrl).href;
    const stopped = context.untilStopped();
    const mcp = { host, publicUrl, token: mcpToken() };
    const routes = (hosted: HostedVacant) => ({ '/mcp': mcpRoute({ site, hosted, hosting }, mcp, context) });
    const served = await serveVacant(site, identity.name, { ...hosting, host, port, publicUrl, routes });
    context.defer(() => served.close());
    context.note(`Vacant ${served.name} ready on ${served.url}`);
    await stopped;
  },
});

async function serveOnStdio(site: Site, identity: Identity, hosting: HostOptions, context: Context): Promise<void> {
  const signal = context.stopSignal();
  const { serveMcpOnStdio } = await import('../serve-mcp.ts');
  const hosted = await hostVacant(site.home, identity, hosting);
  context.defer(() => hosted.close());
  context.note(`Vacant ${identity.name} ready on stdio`);
  await serveMcpOnStdio({ site, hosted, hosting }, signal);
}

/** The SDK is loaded by the first request, so a vacant that only A2A clients call never pays for it. */
function mcpRoute(setting: McpSetting, reach: McpReach, context: Context): RequestListener {
  let endpoint: Promise<McpEndpoint> | undefined;
  context.defer(async () => (await endpoint)?.close());
  return async (request, response) => {
    endpoint ??= import('../serve-mcp.ts').then(({ mcpEndpoint }) => mcpEndpoint(setting, reach));
    (await endpoint).handle(request, response);
  };
}

/** From the environment, since any user of the machine can read a command line. */
function mcpToken(): string | undefined {
  const token = process.env.VACANT_MCP_TOKEN?.trim() || undefined;
  if (token === undefined || /^[!-~]{16,}$/.test(token)) return token;
  const message = 'VACANT_MCP_TOKEN needs 16 or more ASCII characters and no spaces. `openssl rand -hex 32` makes one.';
  throw new VacantError('bad_token', message, 'usage');
}

/** Without a name, the only vacant there is. */
function servedIdentity(home: string, name: string | undefined): Identity {
  if (name !== undefined) return getIdentity(home, name);
  const [only, ...others] = listIdentities(home).filter((identity) => identity.name !== OPERATOR);
  if (only !== undefined && others.length === 0) return only;
  const remedy = only === undefined ? '`vacant init NAME` makes one' : '`vacant status` lists them';
  throw new VacantError('no_name', `Give --name, the vacant to serve. ${remedy}.`, 'usage');
}
