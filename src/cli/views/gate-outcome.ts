import { dirname } from 'node:path';
import { failureLines } from '../../gate/check/failure-lines.ts';
import { type RunReport, readText } from '../../gate/run/report.ts';
import { attemptFile } from '../../gate/run/run-folder.ts';
import type { Context, Outcome, View } from '../command.ts';
import { headline, reportView, row } from './gate-report.ts';

export const EXIT_CODES = { delivered: 0, refused: 20, infra_failure: 22 };

function* outcomeView(report: RunReport): View {
  const { reason, patch } = report;
  const output = reason === 'check_failed' && patch !== null && readText(attemptFile(dirname(patch), 'check.txt'));
  const failures = failureLines(output || '').map((line, index) => row(index === 0 ? 'Failed' : '', line));
  yield* [...reportView(report)].toSpliced(2, 0, ...failures);
}

/** How every command that gates an agent ends. */
export function gateOutcome(report: RunReport, context: Context): Outcome {
  if (report.level === 'C') context.warn(`There is no receipt at level C. ${report.claim}`);
  if (context.json) context.note([headline(report), `. ${report.message}`]);
  return {
    result: report,
    render: () => outcomeView(report),
    exitCode: report.verdict ? EXIT_CODES[report.verdict] : 0,
  };
}
