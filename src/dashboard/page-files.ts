import { readdirSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { workerUrl } from '../store/worker-url.ts';

export interface PageFile {
  type: string;
  bytes: Buffer;
}

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** The built page by URL path. It is read once, so no request ever names a file. */
export function readPageFiles(): Map<string, PageFile> {
  const folder = new URL('dashboard/', workerUrl('dashboard'));
  const names = readdirSync(folder).filter((name) => extname(name) in TYPES);
  return new Map(
    names.map((name) => [
      name === 'index.html' ? '/' : `/${name}`,
      { type: TYPES[extname(name)]!, bytes: readFileSync(new URL(name, folder)) },
    ]),
  );
}
