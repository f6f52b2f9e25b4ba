import { realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { BuildFailure, Message } from 'esbuild';
import { digestOf } from '../../engine/digest.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { fileError } from '../../store/file-error.ts';

/** A user's file with all that it imports, as one module. Threads are handed this, so a later edit cannot reach them. */
export interface Source {
  path: string;
  code: string;
  /** Of `code`, which holds no absolute path: the same files give the same digest on another machine. */
  sha256: string;
}

/** These two stand in `code` for what differs between machines. */
export const LIBRARY_MARK = 'vacant-network:running';
export const META_MARK = '__vacantImportMeta';

export async function compileSource(given: string): Promise<Source> {
  const path = realPath(given);
  const { build } = await import('esbuild');
  try {
    const { outputFiles } = await build({
      absWorkingDir: dirname(path),
      entryPoints: [`./${basename(path)}`],
      bundle: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      alias: { 'vacant-network': LIBRARY_MARK },
      external: [LIBRARY_MARK],
      define: { 'import.meta': META_MARK },
      minifyWhitespace: true,
      legalComments: 'none',
      write: false,
      logLevel: 'silent',
    });
    const code = outputFiles[0]!.text;
    return { path, code, sha256: digestOf(code) };
  } catch (cause) {
    const [first] = (cause as Partial<BuildFailure>).errors ?? [];
    if (first === undefined) throw cause;
    throw new VacantError('bad_source', `${given} does not compile: ${describe(first)}.`, 'usage', { cause });
  }
}

function realPath(given: string): string {
  try {
    return realpathSync(given);
  } catch (error) {
    throw fileError(error, 'load', given);
  }
}

function describe({ text, location }: Message): string {
  return location === null ? text : `${text} (${location.file}, line ${location.line})`;
}
