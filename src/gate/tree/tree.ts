import { hash } from 'node:crypto';
import type { BytePath } from './byte-path.ts';

export type Kind = 'file' | 'executable' | 'link' | 'special' | 'folder';

/** What stands at a path. */
export interface Item {
  kind: Kind;
  /** The hex SHA-256 of a file's content or a link's target. `-` for the other kinds. */
  digest: string;
}

export type Tree = Map<BytePath, Item>;

export const NO_DIGEST = '-';

export function sameItem(left: Item | null | undefined, right: Item | null | undefined): boolean {
  return left?.kind === right?.kind && left?.digest === right?.digest;
}

export function hasContent(item: Item | null | undefined): item is Item {
  return item != null && item.digest !== NO_DIGEST;
}

/** One record for each path but folders, in the order of the paths' bytes. Its SHA-256 is the tree hash. */
export function manifestOf(tree: Tree): Buffer {
  let records = '';
  for (const path of [...tree.keys()].sort()) {
    const { kind, digest } = tree.get(path)!;
    if (kind !== 'folder') records += `${kind} ${digest} ${path}\0`;
  }
  return Buffer.from(records, 'latin1');
}

export function treeHash(tree: Tree): string {
  return hash('sha256', manifestOf(tree));
}

export function parseManifest(manifest: Buffer): Tree {
  const records = manifest.toString('latin1').matchAll(/(\w+) (\S+) ([^\0]*)\0/g);
  return new Map(Array.from(records, ([, kind, digest, path]) => [path!, { kind: kind as Kind, digest: digest! }]));
}

/** The paths that make two tree hashes differ. */
export function differingPaths(left: Tree, right: Tree): BytePath[] {
  const hashed = (item: Item | undefined): Item | undefined => (item?.kind === 'folder' ? undefined : item);
  const differs = (path: BytePath): boolean => !sameItem(hashed(left.get(path)), hashed(right.get(path)));
  return [...new Set([...left.keys(), ...right.keys()].filter(differs))].sort();
}
