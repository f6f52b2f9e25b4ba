import { join } from 'node:path';
import { copy } from '../fence/scratch.ts';
import { scanTree } from '../tree/scan-tree.ts';
import { treeHash } from '../tree/tree.ts';

/** Sets a held-out suite aside, so that every check meets the tests whose hash is on the receipt. */
export async function holdSuite(suite: string, work: string): Promise<{ copy: string; sha256: string }> {
  const held = join(work, 'suite');
  await copy(suite, held);
  const scope = { tracked: new Set<string>(), outerRules: [], prefix: '', allowChange: [], absent: new Set<string>() };
  return { copy: held, sha256: treeHash(await scanTree(held, scope)) };
}
