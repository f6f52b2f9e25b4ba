import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bundle, root } from './bundle.js';

/** Builds the JavaScript of dist/. One bundle, so the command, the library and the workers share their classes. */
export function buildScripts() {
  const entryPoints = { cli: 'src/cli/main.ts', index: 'src/index.ts', testing: 'src/testing/index.ts' };
  for (const path of readdirSync(join(root, 'src'), { recursive: true })) {
    if (!path.endsWith('.worker.ts')) continue;
    const name = basename(path, '.ts');
    if (name in entryPoints) throw new Error(`src/${path} and ${entryPoints[name]} share a name; rename one.`);
    entryPoints[name] = `src/${path}`;
  }
  return bundle(entryPoints, join(root, 'dist'));
}
