import { FilePool, failureError } from './file-pool.ts';
import type { Tree } from './tree.ts';
import { type Scope, walk } from './walk.ts';

/** Hashes every path that belongs to the tree at `root`. */
export async function scanTree(root: string, scope: Scope): Promise<Tree> {
  const listed = [...walk(root, scope, ({ ignored }) => !ignored)].flat();
  const files = listed.filter(({ type, ignored }) => type !== 'folder' && !ignored);
  const pool = new FilePool();
  const results = await pool.run('hash', { root }, files).finally(() => pool.close());
  const tree: Tree = new Map();
  for (const [index, result] of results.entries()) {
    const { path } = files[index]!;
    if (typeof result === 'string') throw failureError(result, 'read', root, path);
    tree.set(path, result);
  }
  return tree;
}
