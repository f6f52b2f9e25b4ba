import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildScripts } from './build-scripts.js';
import { root } from './bundle.js';
import { licenceNotices } from './licence-notices.js';

writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), licenceNotices(await buildScripts()));

rmSync(join(root, 'dist/types'), { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], {
  cwd: root,
  stdio: 'inherit',
});
