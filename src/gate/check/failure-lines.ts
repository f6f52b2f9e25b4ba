import { stripVTControlCharacters } from 'node:util';

const FAILURE = /^(?:not ok \d|FAIL(?:ED|:)? |ERROR:? |--- FAIL: |[✖×●] |test \S+ \.\.\. FAILED)/;
const MOST_LINES = 5;
const MOST_CHARACTERS = 160;

/** The lines of a failed check's output that name what failed, or else its last ones. */
export function failureLines(output: string): string[] {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .flatMap((line) => line.trim().slice(0, MOST_CHARACTERS) || []);
  const named = [...new Set(lines.filter((line) => FAILURE.test(line)))];
  return named.length > 0 ? named.slice(0, MOST_LINES) : lines.slice(-MOST_LINES);
}
