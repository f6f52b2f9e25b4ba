import { describeCell } from '../../lab/sweep/grid.ts';
import { describeSeeds, formatEstimate, headlineMetrics } from '../../lab/sweep/headline.ts';
import type { Best, Goal, SweepResult } from '../../lab/sweep/result.ts';
import { bold, dim, green, table, type View, yellow } from '../command.ts';
import { rerunLine } from './rerun.ts';

const TABLE_METRICS = 3;

export function* sweepView(result: SweepResult, asked: readonly string[]): View {
  const { scenario, set, varied, cells, goal, best, sources, first_seed: seed } = result;
  const metrics = headlineMetrics(result, asked, TABLE_METRICS);
  yield [bold(scenario), ` with ${describeCell(set)}, ${describeSeeds(result)}: means and 95% intervals`];
  if (cells.length === 1) {
    yield table(
      [],
      metrics.map((name) => [dim(name), formatEstimate(cells[0]!.metrics[name]!)]),
    );
  } else {
    const shown = asked.length > 0 || goal !== null ? metrics : metrics.slice(0, TABLE_METRICS);
    const rows = cells.map((cell, index) => {
      const estimates = shown.map((name) => cell.metrics[name]!);
      const texts = estimates.map(
        (one) => formatEstimate(one) + (one.n > 0 && one.n < result.seeds ? ` n=${one.n}` : ''),
      );
      return [...varied.map((name) => String(cell.params[name])), ...texts, index === best?.cell ? green('best') : ''];
    });
    yield table([...varied, ...shown], rows);
  }
  yield '';
  if (goal !== null && best !== null) yield* bestView(goal, best);
  yield dim(`Kept as sweep ${result.id}. --metric shows others; --json adds paired differences.`);
  yield rerunLine({ scenario, seed, sources, settings: { ...set, ...cells[best?.cell ?? 0]!.params } });
}

function* bestView(goal: Goal, { params, ties, confirmed, confirmation }: Best): View {
  const verdict = confirmed ? green('confirmed') : yellow('not confirmed');
  yield [bold(`Best: ${describeCell(params)}`), ', ', verdict, ` on ${describeSeeds(confirmation)}`];
  const rows = Object.entries(confirmation.metrics).map(([name, estimate]) => [`  ${name}`, formatEstimate(estimate)]);
  const { runner_up } = confirmation;
  yield table([], rows);
  if (runner_up)
    yield `  ${goal.metric} against ${describeCell(runner_up.params)}: ${formatEstimate(runner_up.difference)}`;
  if (ties.length > 0) yield `  Other cells that the sweep's seeds cannot tell from it: ${ties.length}`;
  yield '';
}
