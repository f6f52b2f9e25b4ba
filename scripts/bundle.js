import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { leaveOutUnreached } from './leave-out.js';

export const root = fileURLToPath(new URL('..', import.meta.url));

const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

// One rule: what a user's npm installs stays external, and devDependencies are bundled.
const external = Object.keys({
  ...manifest.dependencies,
  ...manifest.optionalDependencies,
  ...manifest.peerDependencies,
});

/** Bundles `entryPoints` (output name to source file) flat into `outdir`, and returns esbuild's metafile. */
export async function bundle(entryPoints, outdir) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    external,
    plugins: [leaveOutUnreached],
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.20',
    mainFields: ['module', 'main'],
    // Bundled CommonJS packages call require for Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module';\nconst require = __createRequire(import.meta.url);",
    },
    // Starts sooner, and keeps the names that stack traces and profiles show.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: 'none',
    metafile: true,
    write: false,
    logLevel: 'warning',
  });
  replaceScripts(outdir, outputFiles);
  return metafile;
}

// File by file, so that a process running from the folder never finds it empty.
function replaceScripts(outdir, files) {
  mkdirSync(outdir, { recursive: true });
  for (const { path, contents } of files) {
    const aside = `${path}.${process.pid}`;
    writeFileSync(aside, contents);
    renameSync(aside, path);
  }
  const current = new Set(files.map(({ path }) => basename(path)));
  for (const name of readdirSync(outdir)) {
    if (name.endsWith('.js') && !current.has(name)) rmSync(join(outdir, name), { force: true });
  }
}
