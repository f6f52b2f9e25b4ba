import { stripVTControlCharacters } from 'node:util';
import type { RunDetails } from '../../gate/run/details.ts';
import { counted, listed } from '../../gate/run/explain-reason.ts';
import type { RunListing, RunReport, RunState } from '../../gate/run/report.ts';
import { bold, dim, green, type Line, red, table, type View, yellow } from '../command.ts';
import type { Styled } from '../output/view.ts';

const MARKS = { added: green('+'), modified: yellow('~'), deleted: red('-') };
const MOST_CHANGES = 20;

const STATES: Record<Exclude<RunState, 'finished'>, string> = {
  running: 'Running',
  undone: 'Undone',
  killed: 'Killed',
  half_applied: 'Half applied',
};

export function headline({ state, verdict }: Pick<RunListing, 'state' | 'verdict'>): Styled {
  if (state !== 'finished') return yellow(STATES[state]);
  if (verdict === null) return bold('Recorded');
  return { delivered: green('Delivered'), refused: red('Refused'), infra_failure: yellow('Not judged') }[verdict];
}

export function row(label: string, ...spans: (string | Styled)[]): Line {
  return [dim(`  ${label.padEnd(10)}`), ...spans];
}

function aboutProject({ state, applied, run_id }: RunReport): string {
  if (state === 'half_applied') return `"vacant undo ${run_id}" takes the change back; with --finish it completes it.`;
  if (state === 'undone') return 'The change was taken out of the project.';
  return applied ? 'The change is in the project.' : 'The project is untouched.';
}

function usage({ requests_seen, tokens, model, attempts }: RunReport): string {
  const spent = tokens.input === null ? '' : `, ${tokens.input} tokens in and ${tokens.output ?? 'unknown'} out`;
  const calls = requests_seen === null ? 'model calls not seen' : counted(requests_seen, 'model call');
  return `${calls}${model === null ? '' : ` to ${model}`}${spent}${attempts > 1 ? `, ${attempts} attempts` : ''}`;
}

export function* reportView(report: RunReport): View {
  const { changes, discarded, level, tunnels, applied } = report;
  yield [headline(report), `. ${report.state === 'finished' ? `${report.message} ` : ''}${aboutProject(report)}`];
  yield '';
  for (const [index, { path, change }] of changes.slice(0, MOST_CHANGES).entries()) {
    yield row(index > 0 ? '' : applied ? 'Changed' : 'Proposed', MARKS[change], ` ${path}`);
  }
  if (changes.length > MOST_CHANGES) yield row('', `and ${changes.length - MOST_CHANGES} more`);
  if (discarded.length > 0) yield row('Left out', listed(discarded), dim(' (ignored: neither checked nor applied)'));
  if (report.check.command !== null) yield row('Check', report.check.command);
  if (level !== null) {
    yield row('Agent', `${report.agent}: ${usage(report)}`);
    yield row(`Level ${level}`, report.claim!);
  }
  if (tunnels.length > 0) yield row('Tunnels', listed(tunnels));
  if (report.receipt !== null) yield row('Receipt', report.receipt);
  if (report.patch !== null && !applied) yield row('Patch', report.patch);
  if (report.bundle !== null) yield row('Commits', report.bundle);
  yield row('Run', report.run_id, dim('  ("vacant show" has the calls, the check\'s output and the diff)'));
}

function linesOf(text: string): string[] {
  return stripVTControlCharacters(text).trimEnd().split(/\r?\n/);
}

export function* detailsView(details: RunDetails): View {
  const { calls, blocked, check_output, agent_output, diff } = details;
  yield* [...reportView(details)].slice(0, -1);
  yield row('Run', `${details.run_id} in ${details.workspace}`);
  if (calls.length > 0) {
    yield '';
    yield table(
      ['attempt', 'model', 'status', 'tokens in', 'tokens out', 'ms', 'explained by', 'tools called'],
      calls.map((call) => [
        ...[call.attempt, call.model, call.status, call.input_tokens, call.output_tokens],
        ...[Math.round(call.duration_ms), call.explained_by, call.tools?.join(', ')],
      ]),
    );
  }
  if (blocked.length > 0)
    yield* [
      '',
      table(
        ['blocked', 'why'],
        blocked.map(({ target, reason }) => [target, reason]),
      ),
    ];
  if (agent_output && details.verdict === 'infra_failure') yield* ['', bold('Agent output'), ...linesOf(agent_output)];
  yield* checkOutputView(check_output);
  yield* diffView(diff);
}

export function checkOutputView(output: string | null): Line[] {
  return output ? ['', bold('Check output'), ...linesOf(output)] : [];
}

export function* diffView(diff: string | null): Iterable<Line> {
  if (!diff) return;
  yield '';
  const styles: Record<string, (text: string) => Styled> = { '+': green, '-': red, '@': dim, d: bold };
  // Escape sequences in a change are part of it, so they are shown rather than stripped.
  for (const line of diff
    .replace(/^GIT binary patch\n(?:.+\n)+\n(?:.+\n)+\n/gm, 'Binary content\n')
    .trimEnd()
    .split('\n')) {
    yield styles[line[0] ?? '']?.(line) ?? line;
  }
}
