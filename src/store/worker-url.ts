import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

/** The built script of `<name>.worker.ts`. The `imports` of package.json lead to it from source and bundle alike. */
export function workerUrl(name: string): URL {
  return pathToFileURL(createRequire(import.meta.url).resolve(`#workers/${name}`));
}
