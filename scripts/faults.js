import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildScripts } from './build-scripts.js';
import { bundle, root } from './bundle.js';

const outdir = join(root, '.cache/faults');

// Verifying a long log starts the built workers.
await buildScripts();
await bundle({ main: 'test/faults/main.ts', victim: 'test/faults/victim.ts' }, outdir);
const { status } = spawnSync(process.execPath, [join(outdir, 'main.js'), ...process.argv.slice(2)], {
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
