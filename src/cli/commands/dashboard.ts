import { spawn } from 'node:child_process';
import { startDashboard } from '../../dashboard/dashboard.ts';
import { defineCommand, flag } from '../command.ts';
import { varFlag } from '../options/settings.ts';
import { registryFlag, siteOf } from '../options/site.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

export default defineCommand({
  details:
    'Serves a page on loopback, over the runs in var/ and the logbooks and gated runs in VACANT_HOME.\n' +
    'The address holds a token, which lets the page start work and read gated runs.',
  examples: ['vacant dashboard --open', 'vacant dashboard --port 0 --var experiments'],
  params: {
    port: flag.integer('port', '0 picks a free one', { default: 8501, min: 0, max: 65_535, placeholder: 'N' }),
    open: flag.toggle('open', 'Opens the page in your browser'),
    directory: varFlag,
    registry: registryFlag,
  },
  async run({ port, open, directory, registry: given }, context) {
    const { home, registry } = siteOf(context, given);
    const { url, close } = await startDashboard({ directory, home, registry }, port);
    context.defer(close);
    await context.print({ result: { url }, render: () => [] });
    context.note(`Dashboard ready on ${url}`);
    if (open) {
      spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true })
        .on('error', () => context.warn('No browser could be started. Open the address yourself.'))
        .unref();
    }
    await context.untilStopped();
  },
});
