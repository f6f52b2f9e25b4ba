import { join, relative } from 'node:path';
import { build } from 'vite';
import { root } from './bundle.js';

/** Builds the dashboard's page flat into dist/dashboard, and returns the paths of the modules in it. */
export async function buildPage() {
  const modules = new Set();
  const listModules = () => ({
    name: 'list-modules',
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) modules.add(relative(root, id).replaceAll('\\', '/'));
    },
  });
  const rolldownOptions = { checks: { bundlerTimings: false } };
  await build({
    configFile: false,
    root: join(root, 'src/dashboard/ui'),
    logLevel: 'warn',
    oxc: { jsx: { runtime: 'automatic', importSource: 'preact', development: false } },
    plugins: [listModules()],
    worker: { format: 'es', rolldownOptions, plugins: () => [listModules()] },
    build: {
      outDir: join(root, 'dist/dashboard'),
      emptyOutDir: true,
      assetsDir: '',
      assetsInlineLimit: 0,
      modulePreload: false,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1000,
      rolldownOptions,
    },
  });
  return [...modules];
}
