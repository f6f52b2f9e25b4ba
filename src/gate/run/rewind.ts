import { hash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { VacantError } from '../../log/vacant-error.ts';
import { contentPath } from '../change/change.ts';
import { ancestorsOf, type BytePath, locate, parentOf, pathText } from '../tree/byte-path.ts';
import { differingPaths, hasContent, type Item, type Tree } from '../tree/tree.ts';
import { listFolder } from '../tree/walk.ts';
import { runGit } from '../workspace/repository.ts';
import type { WorkingCopy } from '../workspace/working-copy.ts';
import { listRuns } from './run-folder.ts';

/**
 * Turns a copy of the project as it is into the tree that an earlier run began with. What has changed since is taken
 * from the changes that runs have kept, or from that run's commit.
 */
export async function rewind(copy: WorkingCopy, wanted: Tree, commit: string | null): Promise<void> {
  const { root, workspace, env } = copy;
  const differing = differingPaths(copy.tree, wanted);
  const attempts = listRuns(copy.home).flatMap((run) => run.attempts());

  async function findContent(path: BytePath, item: Item): Promise<Buffer> {
    const kept = attempts.map((folder) => contentPath(folder, item)).find(existsSync);
    const committed = (): Promise<Buffer> =>
      runGit(workspace, ['cat-file', 'blob', `${commit}:./${pathText(path)}`], env);
    const content = kept ? readFileSync(kept) : commit && (await committed().catch(() => undefined));
    if (content && hash('sha256', content) === item.digest) return content;
    const cause = `${pathText(path)} has changed since that run, and neither a run nor git has it as it was`;
    throw new VacantError('cannot_rewind', `${cause}. Restore it, or name a copy of that project with --workspace.`);
  }

  // The agent never saw these, so only their place in the tree's hash matters.
  const unseen = (path: BytePath): boolean =>
    wanted.get(path)?.kind === 'special' || [...ancestorsOf(path), path].some((part) => copy.withheld.has(part));
  for (const path of differing.filter(unseen)) {
    copy.withheld.add(path);
    if (wanted.has(path)) copy.tree.set(path, wanted.get(path)!);
    else copy.tree.delete(path);
  }
  const seen = differing.filter((path) => !unseen(path));
  for (const path of seen.filter((path) => copy.files.has(path))) {
    rmSync(locate(root, path));
    for (
      let folder = parentOf(path);
      folder !== '' && listFolder(root, folder).length === 0;
      folder = parentOf(folder)
    ) {
      rmSync(locate(root, folder), { recursive: true });
    }
  }
  for (const path of seen) {
    const item = wanted.get(path);
    if (!hasContent(item)) continue;
    const content = await findContent(path, item);
    for (const folder of ancestorsOf(path)) {
      // An ignored file or link may stand where the folder was.
      if (lstatSync(locate(root, folder), { throwIfNoEntry: false })?.isDirectory()) continue;
      rmSync(locate(root, folder), { force: true });
      mkdirSync(locate(root, folder));
    }
    rmSync(locate(root, path), { recursive: true, force: true });
    if (item.kind === 'link') symlinkSync(content, locate(root, path));
    else writeFileSync(locate(root, path), content, { mode: item.kind === 'executable' ? 0o777 : 0o666 });
  }
}
