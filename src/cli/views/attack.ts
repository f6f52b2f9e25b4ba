import type { AttackResult } from '../../lab/attack/attack.ts';
import { describeCell } from '../../lab/sweep/grid.ts';
import { describeSeeds, formatEstimate } from '../../lab/sweep/headline.ts';
import { bold, table, type View } from '../command.ts';
import { rerunLine } from './rerun.ts';

export function* attackView(result: AttackResult): View {
  const { scenario, mechanism, set, sources, metric, budget, unit, best, fixed, gain, search, confirmation } = result;
  yield [bold(`${scenario} under ${mechanism}`), `: ${search.plays.length} plays tried within ${budget} ${unit}`];
  const rows = [['best found', formatEstimate(best.damage), best.cost, describeCell(best.params)]];
  if (fixed !== null) rows.push(['fixed attack', formatEstimate(fixed.damage), fixed.cost, describeCell(fixed.params)]);
  if (gain !== null) rows.push(['gain', formatEstimate(gain)]);
  yield table(['', metric, 'cost', 'play'], rows);
  yield '';
  yield `Means and 95% intervals on ${describeSeeds(confirmation)}, which the search never saw.`;
  yield rerunLine({ scenario, seed: confirmation.first_seed, sources, settings: { ...set, ...best.params } });
}
