import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildPage } from './build-page.js';
import { bundle, root } from './bundle.js';

/**
 * Builds the JavaScript of dist/, and returns the paths of the modules in it. Apart from the dashboard's page it is one
 * bundle, so the command, the library and the workers share their classes.
 */
export async function buildScripts() {
  const entryPoints = { cli: 'src/cli/main.ts', index: 'src/index.ts', testing: 'src/testing/index.ts' };
  for (const path of readdirSync(join(root, 'src'), { recursive: true })) {
    if (!path.endsWith('.worker.ts')) continue;
    const name = basename(path, '.ts');
    if (name in entryPoints) throw new Error(`src/${path} and ${entryPoints[name]} share a name; rename one.`);
    entryPoints[name] = `src/${path}`;
  }
  const [{ outputs }, pageModules] = await Promise.all([bundle(entryPoints, join(root, 'dist')), buildPage()]);
  return [...Object.values(outputs).flatMap((output) => Object.keys(output.inputs)), ...pageModules];
}
