import { install } from '../../gate/install/install.ts';
import { standingToken } from '../../gate/install/standing-proxy.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { defineCommand, flag } from '../command.ts';
import { agentFrom, settingsOutcome, settingsParams, thisSite } from '../options/settings-target.ts';

function proxyOrigin(typed: string): string {
  const url = URL.parse(typed.includes('://') ? typed : `http://${typed}`);
  if (url?.protocol === 'http:' && ['127.0.0.1', 'localhost'].includes(url.hostname)) return url.origin;
  throw new VacantError(
    'bad_url',
    '--proxy takes the URL that `vacant proxy` prints, such as http://127.0.0.1:8787.',
    'usage',
  );
}

export default defineCommand({
  details: "Each turn that uses a tool then gets a level B' receipt. Nothing is fenced, checked or held back.",
  examples: ['vacant install claude --dry-run', 'vacant install codex --proxy http://127.0.0.1:8787'],
  params: {
    ...settingsParams,
    proxy: flag.text('proxy', 'Also sends its model calls to a standing `vacant proxy`', { placeholder: 'URL' }),
  },
  async run({ name, dryRun, proxy: typed }, context) {
    const url = typed === undefined ? undefined : proxyOrigin(typed);
    const agent = await agentFrom(name, context);
    if (agent === undefined) return undefined;
    const site = thisSite();
    const proxy = url === undefined ? undefined : { url, token: standingToken(site.home, !dryRun) };
    const changes = await install(agent, { ...site, dryRun, proxy });
    if (agent.name === 'codex') context.warn('Codex runs the hooks only once you have trusted them in Codex itself.');
    if (proxy) context.warn(`${agent.title} reaches its model only while \`vacant proxy\` listens on ${url}.`);
    return settingsOutcome(agent, dryRun, changes);
  },
});
