import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { copy } from '../fence/scratch.ts';
import { isWithin } from '../tree/byte-path.ts';
import { scanTree } from '../tree/scan-tree.ts';
import { treeHash } from '../tree/tree.ts';
import type { Suite } from '../workspace/working-copy.ts';

export interface HeldSuite extends Required<Suite> {
  sha256: string;
}

/** A suite from outside that the check does not name is put into the project, where a runner will come across it. */
export function placeSuite(source: string, workspace: string, check: string): Suite {
  if (isWithin(source, workspace) || check.includes('VACANT_SUITE') || check.includes(`/${basename(source)}`)) {
    return { source, at: source };
  }
  const at = join(workspace, basename(source));
  return { source, at: lstatSync(at, { throwIfNoEntry: false }) ? `${at}_held_out` : at };
}

/** Sets a held-out suite aside, so that every check meets the tests whose hash is on the receipt. */
export async function holdSuite(suite: Suite, work: string): Promise<HeldSuite> {
  const held = join(work, 'suite');
  await copy(suite.source, held);
  const scope = { tracked: new Set<string>(), outerRules: [], prefix: '', allowChange: [], absent: new Set<string>() };
  return { ...suite, copy: held, sha256: treeHash(await scanTree(held, scope)) };
}
