import { startStandingProxy } from '../../gate/install/standing-proxy.ts';
import { findUpstreams } from '../../net/proxy/upstreams.ts';
import { homePath } from '../../store/home.ts';
import { defineCommand, flag } from '../command.ts';
import { gateFlags } from '../options/gate-flags.ts';

export default defineCommand({
  details: 'Listens on 127.0.0.1 until Ctrl-C. `vacant install AGENT --proxy URL` points an agent at it.',
  params: {
    port: flag.integer('port', '0 picks a free one', { default: 8787, min: 0, max: 65_535, placeholder: 'N' }),
    upstream: gateFlags.upstream,
  },
  async run({ port, upstream }, context) {
    const { env } = process;
    const stopped = context.untilStopped();
    const { close, ...result } = await startStandingProxy(homePath(env), env, findUpstreams(env, upstream), port);
    context.defer(close);
    await context.print({ result });
    await stopped;
  },
});
