import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, normalize } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { fileError } from '../../store/file-error.ts';
import { removeTree } from '../workspace/remove-tree.ts';

/** Text by relative path. */
export type Files = Readonly<Record<string, string>>;

export function pathInside(path: string): string {
  const clean = normalize(path);
  const leaves = isAbsolute(clean) || clean.split('/').some((name) => ['', '.', '..', '.git'].includes(name));
  if (!leaves && !clean.includes('\0')) return clean;
  throw new VacantError('bad_path', `"${path}" must be the relative path of a file inside the task's folder.`, 'usage');
}

export function addFiles(folder: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, pathInside(name));
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    } catch (error) {
      throw fileError(error, 'write', name);
    }
  }
}

export async function withTaskFolder<Result>(files: Files, use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'vacant-task-'));
  try {
    addFiles(folder, files);
    return await use(folder);
  } finally {
    await removeTree(folder);
  }
}
