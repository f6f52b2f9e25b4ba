/**
 * A path inside a tree, with `/` between its names and one character for each byte. Names need not be UTF-8, and such
 * strings sort as their bytes do.
 */
export type BytePath = string;

const BEYOND_ASCII = /[\u0080-\uffff]/;

export function toBytePath(text: string): BytePath {
  return BEYOND_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text;
}

/** For people and patterns. Bytes that are not UTF-8 are lost. */
export function pathText(path: BytePath): string {
  return BEYOND_ASCII.test(path) ? Buffer.from(path, 'latin1').toString() : path;
}

/** What to hand to `node:fs`. */
export function locate(root: string, path: BytePath): string | Buffer {
  return BEYOND_ASCII.test(path) ? Buffer.from(`${toBytePath(root)}/${path}`, 'latin1') : `${root}/${path}`;
}

/** The root is the empty path. */
export function parentOf(path: BytePath): BytePath {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: BytePath): BytePath {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function childOf(folder: BytePath, name: BytePath): BytePath {
  return folder === '' ? name : `${folder}/${name}`;
}

/** The folders above a path, outermost first, without the root. */
export function ancestorsOf(path: BytePath): BytePath[] {
  const parent = parentOf(path);
  return parent === '' ? [] : [...ancestorsOf(parent), parent];
}

export function isWithin(path: BytePath, folder: BytePath): boolean {
  return folder === '' || path === folder || (path.startsWith(folder) && path[folder.length] === '/');
}

/** Where an absolute path lies in the tree at `root`, if it does. */
export function pathInside(root: string, absolute: string): BytePath | undefined {
  return isWithin(absolute, root) ? toBytePath(absolute.slice(root.length + 1)) : undefined;
}
