import { stripVTControlCharacters } from 'node:util';

export interface TestCounts {
  /** Skipped tests included. */
  tests: number | null;
  skipped: number | null;
}

type Tally = { tests?: number; skipped?: number };

/** Adds up the numbers that stand before any of these words. */
function sumBefore(text: string, words: string): number {
  return [...text.matchAll(new RegExp(`(\\d+) (?:${words})\\b`, 'g'))].reduce(
    (sum, [, count]) => sum + Number(count),
    0,
  );
}

function byWords(ran: string, skipped: string): (line: string) => Tally {
  return (line) => ({ tests: sumBefore(line, `${ran}|${skipped}`), skipped: sumBefore(line, skipped) });
}

const none = (): Tally => ({ tests: 0 });
const first = (line: string): number => Number(/\d+/.exec(line)![0]);
const after = (line: string, label: string): number => Number(new RegExp(`${label}[:=] *(\\d+)`).exec(line)?.[1] ?? 0);

/** A line of a runner's summary, and what it adds. A check may run several runners. */
const SUMMARIES: readonly (readonly [RegExp, (line: string) => Tally])[] = [
  // node --test, and TAP
  [/^[#ℹ] tests \d+$/, (line) => ({ tests: first(line) })],
  [/^[#ℹ] (?:skipped|skip|todo) \d+$/, (line) => ({ skipped: first(line) })],
  // Vitest and Jest
  [
    /^Tests:? +\d+ (?:passed|failed|skipped|todo|total|expected)/,
    byWords('passed|failed|expected fail', 'skipped|todo'),
  ],
  [/^(?:No test files found|No tests found|Tests +no tests$)/, none],
  // Mocha and Bun
  [/^\d+ (?:passing \(\d+\w+\)|failing|pending|pass|fail|skip)$/, byWords('passing|failing|pass|fail', 'pending|skip')],
  // pytest
  [
    /^(?:=+ )?\d+ (?:x?passed|x?failed|skipped|deselected|errors?|warnings?)(?:, \d+ [a-z ]+)* in \d[\d.]*s(?: \([\d:]+\))?(?: =+)?$/,
    byWords('passed|failed|xpassed', 'skipped|xfailed'),
  ],
  [/^(?:=+ )?no tests ran in \d/, none],
  // unittest
  [/^Ran \d+ tests? in \d/, (line) => ({ tests: first(line) })],
  [/^(?:OK|FAILED) \(.*skipped=\d+/, (line) => ({ skipped: after(line, 'skipped') })],
  // Cargo
  [/^test result: (?:ok|FAILED)\. \d+ passed/, byWords('passed|failed', 'ignored')],
  // Go, with -v
  [/^--- (?:PASS|FAIL|SKIP): \S+ \(\d/, (line) => ({ tests: 1, skipped: Number(line.startsWith('--- SKIP')) })],
  [/^(?:\?|ok)\s+\S+\s.*\[no (?:test files|tests to run)\]$/, none],
  // RSpec
  [/^\d+ examples?, \d+ failures?/, (line) => ({ tests: first(line), skipped: sumBefore(line, 'pending') })],
  // Minitest
  [/^\d+ runs, \d+ assertions, /, (line) => ({ tests: first(line), skipped: sumBefore(line, 'skips') })],
  // Maven's total, which alone gives no time, and PHPUnit
  [
    /^(?:(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$|OK \(\d+ tests?, |Tests: \d+, Assertions)/,
    (line) => ({ tests: first(line), skipped: after(line, 'Skipped') }),
  ],
  [/^No tests (?:executed!|to run\.)/, none],
  // dotnet test
  [/^(?:Passed|Failed)! +- Failed: /, (line) => ({ tests: after(line, 'Total'), skipped: after(line, 'Skipped') })],
];

/** Tests ran that the output does not count. */
const UNCOUNTED = /^(?:ok|FAIL)\s+\S+\s+(?:\d[\d.]*s|\(cached\))(?:\s+coverage: .*)?$/;

/** The runner did not get to every test, so its skips are no yardstick for a later run. */
const CUT_SHORT =
  /^!+ (?:Interrupted: \d+ errors?|stopping after \d+)|^⎯+ Failed Suites \d|^● Test suite failed to run/;

/** Lines that count tests, but belong to the summary before them. */
const CONTINUES = /^\d+ (?:failing|pending|fail|skip)$|^--- /;

const MAX_SUMMARY_LENGTH = 300;

/** Reads the counts out of a check's output, line by line. */
export class TestCounter {
  /** For each summary so far. */
  readonly skips: number[] = [];
  #tests: number | null = null;
  #skipped = 0;
  #uncounted = false;
  #cutShort = false;

  read(rawLine: string): void {
    if (rawLine.length > 4 * MAX_SUMMARY_LENGTH) return;
    const line = stripVTControlCharacters(rawLine).trim();
    if (line.length > MAX_SUMMARY_LENGTH) return;
    this.#uncounted ||= UNCOUNTED.test(line);
    this.#cutShort ||= CUT_SHORT.test(line);
    const tally = SUMMARIES.find(([pattern]) => pattern.test(line))?.[1](line);
    if (tally?.tests !== undefined) this.#tests = Math.min((this.#tests ?? 0) + tally.tests, Number.MAX_SAFE_INTEGER);
    if (tally === undefined) return;
    // Some runners give their skips on a line of their own, after the summary.
    if ((tally.tests !== undefined && !CONTINUES.test(line)) || this.skips.length === 0) this.skips.push(0);
    this.skips[this.skips.length - 1]! += tally.skipped ?? 0;
    this.#skipped = Math.min(this.#skipped + (tally.skipped ?? 0), Number.MAX_SAFE_INTEGER);
  }

  counts(): TestCounts {
    if (this.#tests === null || (this.#tests === 0 && this.#uncounted)) return { tests: null, skipped: null };
    return { tests: this.#tests, skipped: this.#cutShort ? null : this.#skipped };
  }
}
