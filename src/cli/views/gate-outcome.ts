import type { RunReport } from '../../gate/run/report.ts';
import type { Context, Outcome } from '../command.ts';
import { headline, reportView } from './gate-report.ts';

export const EXIT_CODES = { delivered: 0, refused: 20, infra_failure: 22 };

/** How every command that gates an agent ends. */
export function gateOutcome(report: RunReport, context: Context): Outcome {
  if (report.level === 'C') context.warn(`There is no receipt at level C. ${report.claim}`);
  if (context.json) context.note([headline(report), `. ${report.message}`]);
  return {
    result: report,
    render: () => reportView(report),
    exitCode: report.verdict ? EXIT_CODES[report.verdict] : 0,
  };
}
