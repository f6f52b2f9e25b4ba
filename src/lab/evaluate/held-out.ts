import { createStreams } from '../../engine/simulator/random.ts';
import { rowNumbers, selectRatings } from '../import/ratings.ts';
import { type Contender, Forecaster, historiesFor, type Subjects } from './forecaster.ts';

/** Each contender's forecast of every rating from the other folds, earlier and later ratings alike. */
export function forecastHeldOut(
  { ratings, ids }: Subjects,
  contenders: readonly Contender[],
  { folds, seed }: { folds: number; seed: number },
  onFold?: (done: number, folds: number) => void,
): Float64Array[] {
  const rows = rowNumbers(ratings.at.length);
  const foldOf = createStreams(seed)('folds').shuffled(Array.from(rows, (row) => row % folds));
  const forecasts = contenders.map(() => new Float64Array(rows.length));
  for (let fold = 0; fold < folds; fold++) {
    const hidden = rows.filter((row) => foldOf[row] === fold);
    const shown = rows.filter((row) => foldOf[row] !== fold);
    const histories = historiesFor({ ratings: selectRatings(ratings, shown), ids }, contenders);
    for (const [place, contender] of contenders.entries()) {
      const history = histories[place]!;
      history.hearUntil(shown.length);
      const forecaster = new Forecaster(history, contender, history.world.now);
      for (const row of hidden) forecasts[place]![row] = forecaster.rating(ratings.rater[row]!, ratings.rated[row]!);
    }
    onFold?.(fold + 1, folds);
  }
  return forecasts;
}
