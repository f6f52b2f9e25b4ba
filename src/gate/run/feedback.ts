import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { Attempt } from '../../engine/rules/gate-verdict.ts';
import { explainRefusal } from './explain-reason.ts';
import { attemptFile } from './run-folder.ts';

const OUTPUT_CHARACTERS = 8000;
const OPENING = 'An earlier attempt at this task was refused, and its changes were discarded.';

/** What a retry is told. Of a check with a held-out suite that is one fact: code under test can choose all the rest. */
export function feedbackFor(attempt: Attempt, folder: string, check: string, hasSuite: boolean): string {
  if (attempt.check === null) return `${OPENING} ${explainRefusal(attempt)}\n`;
  if (hasSuite) return `${OPENING} It did not pass the held-out tests.\n`;
  const output = stripVTControlCharacters(readFileSync(attemptFile(folder, 'check.txt'), 'utf8')).replaceAll('\0', '');
  const shown =
    output.length > OUTPUT_CHARACTERS ? `…${output.slice(-OUTPUT_CHARACTERS).replace(/^\p{Cs}/u, '')}` : output;
  return `${OPENING} ${explainRefusal(attempt)}\n\n$ ${check}\n${shown}`;
}
