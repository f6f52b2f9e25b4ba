import { lstatSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import { toBytePath } from '../tree/byte-path.ts';
import { ignoresFile } from '../tree/walk.ts';
import { readRepository, scopeOf } from '../workspace/repository.ts';
import { pathInside } from './task-folder.ts';

export function answerPath(given: string, workspace: string | undefined): string {
  return pathInside(workspace !== undefined && isAbsolute(given) ? relative(workspace, given) : given);
}

/** Refuses a place that no answer could be delivered to, before a model is paid or blamed for it. */
export async function checkDeliverable(
  file: string,
  folder: string,
  { env, ...scope }: { env: Environment; home: string; allowChange: readonly string[] },
): Promise<void> {
  const refuse = (why: string): never => {
    throw new VacantError('bad_path', `The answer cannot go to ${file}: ${why}. Name another file.`, 'usage');
  };
  const workspace = realpathSync(folder);
  let path = '';
  for (const name of file.split('/')) {
    path = join(path, name);
    const found = lstatSync(join(workspace, path), { throwIfNoEntry: false });
    if (found === undefined) break;
    if (found.isSymbolicLink()) refuse(`${path} is a link`);
    if (path === file && !found.isFile()) refuse('it is no plain file');
    if (path !== file && !found.isDirectory()) refuse(`${path} is no folder`);
  }
  if (ignoresFile(workspace, toBytePath(file), scopeOf(workspace, await readRepository(workspace, env), scope))) {
    refuse('it is git-ignored, and the gate delivers no ignored file');
  }
}
