import { existsSync } from 'node:fs';
import type { RunFolder } from '../../gate/run/run-folder.ts';
import { findIdentity, homePath } from '../../store/home.ts';

const RUN_WORD = /^(?:last|\d[\da-f-]{3,})$/;

/** The gated run that a word names. A file or a vacant of that name comes first. */
export async function runTarget(word: string): Promise<RunFolder | undefined> {
  const home = homePath(process.env);
  if (!RUN_WORD.test(word) || existsSync(word) || findIdentity(home, word) !== undefined) return undefined;
  return (await import('../../gate/run/run-folder.ts')).findRun(home, word);
}
