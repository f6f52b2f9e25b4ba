// A program that launches one command in a fence, so that tests can do so as another user and kill the launcher.
import { join } from 'node:path';
import { openFence } from '../../../src/gate/fence/open-fence.ts';
import { probeFence } from '../../../src/gate/fence/probe-fence.ts';
import { startProxy } from '../../../src/net/proxy/proxy.ts';
import { findUpstreams } from '../../../src/net/proxy/upstreams.ts';

const { options, launch, upstream, allowHosts, keyPath, stop_ms } = JSON.parse(process.argv[2]);
const { env } = process;
const bodies = join(env.VACANT_HOME, 'bodies');
const outlet =
  upstream && (await startProxy({ source: { upstreams: findUpstreams(env, upstream) }, bodies, env, allowHosts }));
try {
  const fence = await openFence({ env, hidden: [env.VACANT_HOME], ...options });
  if (keyPath) {
    console.log(JSON.stringify(await probeFence(fence, { workspace: launch.workspace, outlet, keyPath })));
  } else {
    const signal = stop_ms === undefined ? undefined : AbortSignal.timeout(stop_ms);
    const { stdout, stderr, ended } = await fence.launch({ ...launch, outlet, env: outlet?.env, signal });
    stdout.pipe(process.stdout);
    stderr.pipe(process.stderr);
    const { code, stopped } = await ended;
    if (stopped) console.error('stopped');
    process.exitCode = code;
  }
} catch (error) {
  console.error(`${error.code}: ${error.message}`);
  process.exitCode = 99;
} finally {
  await outlet?.close();
}
