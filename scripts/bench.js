import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildScripts } from './build-scripts.js';
import { bundle, root } from './bundle.js';

const outdir = join(root, '.cache/bench');

// The benchmark also times the built command and its workers.
await buildScripts();
await bundle({ main: 'bench/main.ts', relay: 'bench/relay.ts' }, outdir);
const { status } = spawnSync(process.execPath, [join(outdir, 'main.js'), ...process.argv.slice(2)], {
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
