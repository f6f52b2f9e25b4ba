import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';
import type { Context } from './command.ts';

export function hasTerminal(): boolean {
  return isatty(0) && isatty(2);
}

/** Asks on the terminal until `understand` accepts the answer. Ctrl-C and Ctrl-D give `undefined`. */
export async function ask<Answer>(
  question: string,
  understand: (typed: string) => Answer | undefined,
  context: Context,
): Promise<Answer | undefined> {
  const left = new AbortController();
  const signal = AbortSignal.any([left.signal, context.stopSignal()]);
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  lines.on('close', () => left.abort());
  try {
    for (;;) {
      const answer = understand((await lines.question(`${question} `, { signal })).trim().toLowerCase());
      if (answer !== undefined) return answer;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    return undefined;
  } finally {
    lines.close();
  }
}
